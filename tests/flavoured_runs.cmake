# The runs that need a flavour: each target is defined in the main build and in its flavour.

set(here ${CMAKE_CURRENT_SOURCE_DIR})

if(NOT QUADRILLE_FLAVOUR)
  quadrille_flavour_target(fuzzing fuzz OPTIONS -DCMAKE_CXX_COMPILER=clang++ -DQUADRILLE_RTL=OFF)
  if(TARGET quadrille_verilated)
    quadrille_flavour_target(rtl-coverage coverage DEPENDS regress-programs)
    quadrille_flavour_target(mutation mutants DEPENDS regress-programs)
    quadrille_flavour_target(asan address DEPENDS test-programs)
    quadrille_flavour_target(tsan thread DEPENDS test-programs)
  endif()
elseif(QUADRILLE_FLAVOUR STREQUAL fuzz)
  add_executable(fuzzer fuzz/fuzzer.cpp)
  target_link_libraries(fuzzer PRIVATE parsers -fsanitize=fuzzer)
  add_custom_target(fuzzing COMMAND ${python} ${here}/fuzz/fuzz.py $<TARGET_FILE:fuzzer>
    DEPENDS fuzzer USES_TERMINAL)
elseif(QUADRILLE_FLAVOUR STREQUAL coverage)
  set(counts ${PROJECT_BINARY_DIR}/counts)
  add_custom_target(rtl-coverage
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${counts}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${counts}
    COMMAND ${ctest} -R "${quick_tests}" -E "^(arbiter|array|lane)$"
    COMMAND ${python} ${here}/coverage/report.py ${counts}
    DEPENDS regress-programs USES_TERMINAL VERBATIM)
elseif(QUADRILLE_FLAVOUR STREQUAL mutants)
  add_custom_target(mutation
    COMMAND ${python} -m pip install --quiet -r ${here}/mutation/requirements.txt
    COMMAND ${python} ${here}/mutation/mutate.py ${PROJECT_BINARY_DIR} USES_TERMINAL)
elseif(QUADRILLE_FLAVOUR STREQUAL address)
  # On stderr, ASan's notice about fibers would fail good tests, and its report could pass for an
  # error that a test expects.
  set(reports ${PROJECT_BINARY_DIR}/reports)
  add_custom_target(asan
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${reports}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${reports}
    COMMAND ${CMAKE_COMMAND} -E env ASAN_OPTIONS=log_path=${reports}/asan
      LSAN_OPTIONS=suppressions=${here}/support/leaks.supp:print_suppressions=0
      ${ctest} -R "^(unit_tests|link|bar|commands|uci|annotate|inputs|escaping|solve|play|offload|explain|mate|analyse_file|deep_perft|endgame.*)$"
    COMMAND sh -c "! grep -rv 'fully support makecontext' ${reports}"
    DEPENDS quadrille unit_tests endgame_tables link_tests pcie_tests print_moves USES_TERMINAL VERBATIM)
elseif(QUADRILLE_FLAVOUR STREQUAL thread)
  add_custom_target(tsan
    COMMAND ${CMAKE_COMMAND} -E env TSAN_OPTIONS=suppressions=${here}/support/races.supp
      ${ctest} -R "^(commands|uci|match|endgame_play|mate|analyse_file)$"
    DEPENDS quadrille USES_TERMINAL VERBATIM)
endif()
