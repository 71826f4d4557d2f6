add_library(quadrille_sim
  emulator/emulator_card.cpp
  emulator/generator.cpp
  emulator/perft.cpp
  emulator/reply_counter_portable.cpp
  rtl/rtl_card.cpp)
target_include_directories(quadrille_sim PUBLIC .)
target_link_libraries(quadrille_sim PUBLIC quadrille_driver PRIVATE quadrille_settings)

if(QUADRILLE_X86)
  target_sources(quadrille_sim PRIVATE emulator/reply_counter_avx2.cpp)
  set_source_files_properties(emulator/reply_counter_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
endif()

include(verilate.cmake)
if(TARGET quadrille_verilated)
  quadrille_verilate(core TOP qd_core OPTIMISE -O2 SOURCES ${QUADRILLE_RTL_SOURCES})
  target_link_libraries(quadrille_sim PUBLIC model_core)
  target_compile_definitions(quadrille_sim PUBLIC QUADRILLE_HAS_RTL)
endif()
