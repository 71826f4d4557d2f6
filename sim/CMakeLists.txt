# Models of the card.

find_package(PkgConfig REQUIRED)
include(verilate.cmake)

quadrille_folder(lane STANDALONE SHAREABLE USES protocol)
# Its planes are too short to gain from vectors: this is 7% faster.
target_compile_options(quadrille_lane PRIVATE -fno-tree-vectorize)

quadrille_folder(emulator STANDALONE SHAREABLE USES lane)
target_include_directories(quadrille_emulator PUBLIC include)

quadrille_folder(clocked USES emulator)

quadrille_folder(rtl USES protocol SOURCES rtl_card.cpp sdram_chip.cpp)
if(TARGET quadrille_verilated)
  set(core ${CMAKE_CURRENT_SOURCE_DIR}/rtl/core.vlt ${QUADRILLE_CHECKED_SOURCES})
  quadrille_verilate(core TOP qd_core OPTIMISE -O2 SOURCES ${core})
  quadrille_verilate(swept TOP qd_swept_core OPTIMISE -O1
    SOURCES ${core} ${CMAKE_CURRENT_SOURCE_DIR}/rtl/qd_swept_core.sv)
  target_link_libraries(quadrille_rtl PUBLIC model_core model_swept)
  target_compile_definitions(quadrille_rtl PUBLIC QUADRILLE_HAS_RTL)

  quadrille_verilate(watched TOP qd_watched_core OPTIMISE "-O0;-fPIC"
    SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/rtl/watched.vlt ${QUADRILLE_CHECKED_SOURCES}
      ${CMAKE_CURRENT_SOURCE_DIR}/rtl/qd_watched_core.sv
    ARGUMENTS --trace-fst --trace-structs --trace-max-array 64 --no-trace-params --timescale 1ns/1ns
      --output-split-ctrace 400)
  add_library(quadrille_waveform rtl/waveform.cpp)
  target_link_libraries(quadrille_waveform PUBLIC quadrille_rtl model_watched PRIVATE quadrille_settings)
  target_compile_options(quadrille_waveform PRIVATE -fPIC)

  # The program builds this again if it is the older of the two, so it is linked after the program.
  add_library(watched MODULE rtl/watched_rtl.cpp)
  target_link_libraries(watched PRIVATE quadrille_waveform quadrille_settings)
  add_dependencies(watched quadrille)
  set_target_properties(watched PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    LINK_DEPENDS ${PROJECT_BINARY_DIR}/quadrille)
endif()

quadrille_folder(timed USES clocked rtl usb pcie SOURCES clocked_core.cpp costed_core.cpp rtl_core.cpp)
pkg_check_modules(systemc QUIET IMPORTED_TARGET systemc>=2.3.3)
if(systemc_FOUND)
  target_sources(quadrille_timed PRIVATE timed/platform.cpp)
  target_link_libraries(quadrille_timed PRIVATE PkgConfig::systemc)
  target_compile_definitions(quadrille_timed PUBLIC QUADRILLE_HAS_SYSTEMC)
  # Distributions build the library as C++17, and it links only to code that says the same.
  target_compile_definitions(quadrille_timed PRIVATE SC_CPLUSPLUS=201703L)
else()
  message(STATUS "Left out: --card timed:BOARD, which needs SystemC")
  target_sources(quadrille_timed PRIVATE timed/no_platform.cpp)
endif()
