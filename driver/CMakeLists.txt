# libquadrille: all that the host and the models of the card must agree on.

find_package(Boost CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)

# The installed headers. Each is implemented in the folder of its subject.
add_library(quadrille_api INTERFACE)
target_include_directories(quadrille_api INTERFACE include)

quadrille_folder(common STANDALONE SHAREABLE COLD)
quadrille_folder(boards SHAREABLE COLD)
quadrille_folder(chess STANDALONE SHAREABLE USES common)
quadrille_folder(eval STANDALONE SHAREABLE USES chess PRIVATELY ZLIB::ZLIB)
quadrille_folder(protocol STANDALONE SHAREABLE USES chess eval)
quadrille_folder(link SHAREABLE USES protocol PRIVATELY ZLIB::ZLIB)
quadrille_folder(serial SHAREABLE COLD USES boards link PRIVATELY Boost::headers Threads::Threads)
if(WIN32)
  message(STATUS "Left out: cards on USB and PCIe, which need Linux")
  quadrille_folder(usb COLD USES boards link SOURCES device.cpp left_out/usb.cpp)
  quadrille_folder(pcie COLD USES protocol SOURCES device.cpp left_out/pcie.cpp)
  target_link_libraries(quadrille_serial PRIVATE ws2_32)
else()
  pkg_check_modules(usb REQUIRED IMPORTED_TARGET libusb-1.0 libftdi1>=1.5)
  quadrille_folder(usb SHAREABLE COLD USES boards link PRIVATELY PkgConfig::usb)
  quadrille_folder(pcie SHAREABLE COLD USES protocol)
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(chess/reply_counter_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
else()
  set_source_files_properties(chess/reply_counter_avx2.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
# Its hot functions inline all that they can see, and are compiled for two processors.
set_target_properties(quadrille_chess PROPERTIES UNITY_BUILD OFF)

include(boards/tables.cmake)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS eval/shipped_weights.txt)
file(READ eval/shipped_weights.txt shipped_weights)
string(REPLACE "\n" "\",\n\"" shipped_weights "${shipped_weights}")
file(CONFIGURE OUTPUT generated/shipped_weights.inc CONTENT "\"${shipped_weights}\"")
foreach(target quadrille_boards quadrille_eval)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endforeach()
