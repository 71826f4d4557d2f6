find_package(Boost CONFIG REQUIRED COMPONENTS context)
find_package(PkgConfig REQUIRED)

add_library(quadrille_emulator STATIC
  emulator/emulator_card.cpp
  emulator/generator.cpp
  emulator/job_search.cpp
  emulator/perft.cpp
  emulator/reply_counter_portable.cpp
  emulator/run.cpp)
target_include_directories(quadrille_emulator PUBLIC . include)
target_link_libraries(quadrille_emulator PUBLIC quadrille_driver PRIVATE quadrille_shareable Boost::context)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(quadrille_emulator PRIVATE emulator/reply_counter_avx2.cpp)
  set_source_files_properties(emulator/reply_counter_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
endif()

add_library(quadrille_sim emulator/card_codec.cpp rtl/rtl_card.cpp timed/costed_core.cpp timed/rtl_core.cpp)
target_link_libraries(quadrille_sim PUBLIC quadrille_emulator PRIVATE quadrille_settings)

pkg_check_modules(systemc QUIET IMPORTED_TARGET systemc>=2.3.3)
if(systemc_FOUND)
  target_sources(quadrille_sim PRIVATE timed/platform.cpp)
  target_link_libraries(quadrille_sim PRIVATE PkgConfig::systemc)
  target_compile_definitions(quadrille_sim PUBLIC QUADRILLE_HAS_SYSTEMC)
  # Distributions build the library as C++17, and it links only to code that says the same.
  set_source_files_properties(timed/platform.cpp PROPERTIES COMPILE_DEFINITIONS SC_CPLUSPLUS=201703L)
else()
  message(STATUS "Left out: --card timed:BOARD, which needs SystemC")
  target_sources(quadrille_sim PRIVATE timed/no_platform.cpp)
endif()

add_library(quadrille_watched)
target_link_libraries(quadrille_watched PUBLIC quadrille_sim PRIVATE quadrille_settings)

include(verilate.cmake)
if(TARGET quadrille_verilated)
  quadrille_verilate(core TOP qd_core OPTIMISE -O2 SOURCES ${QUADRILLE_RTL_SOURCES})
  target_link_libraries(quadrille_sim PUBLIC model_core)
  target_compile_definitions(quadrille_sim PUBLIC QUADRILLE_HAS_RTL)

  quadrille_verilate(watched TOP qd_watched_core OPTIMISE -O0
    SOURCES ${QUADRILLE_RTL_SOURCES} ${CMAKE_CURRENT_SOURCE_DIR}/rtl/qd_watched_core.sv
    ARGUMENTS --trace-fst --trace-structs --trace-max-array 64 --no-trace-params --timescale 1ns/1ns
      --output-split-ctrace 400)
  target_sources(quadrille_watched PRIVATE rtl/watched_rtl.cpp rtl/waveform.cpp)
  target_link_libraries(quadrille_watched PUBLIC model_watched)
else()
  target_sources(quadrille_watched PRIVATE rtl/no_watched_rtl.cpp)
endif()
