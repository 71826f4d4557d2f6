add_library(regress_rig EXCLUDE_FROM_ALL case.cpp play.cpp report.cpp rounds.cpp shrink.cpp)
target_link_libraries(regress_rig PUBLIC test_support)
target_compile_options(regress_rig PUBLIC -O1)

add_executable(rounds EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(rounds PRIVATE regress_rig)
target_compile_definitions(rounds PRIVATE QUADRILLE_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_test(NAME rounds COMMAND rounds WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(rounds PROPERTIES COST 300)

add_executable(replay EXCLUDE_FROM_ALL replay.cpp)
target_link_libraries(replay PRIVATE regress_rig quadrille_waveform)
add_dependencies(test-programs rounds replay)

quadrille_test_program(rig SOURCES rig_test.cpp LIBRARIES regress_rig)

add_custom_target(regress-programs DEPENDS rounds scoreboard rtl_tests link_tests pcie_tests)
add_custom_target(regress COMMAND ${ctest} -R "${quick_tests}" --stop-on-failure
  DEPENDS regress-programs USES_TERMINAL VERBATIM)

add_custom_target(soak
  COMMAND rounds --seed any --positions 250000
  COMMAND pcie_tests [long]
  COMMAND link_tests [long]
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} USES_TERMINAL VERBATIM)
