find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  message(STATUS "Left out: the tests and benchmarks, which need Catch2")
  return()
endif()

find_package(ZLIB REQUIRED)

# ./check makes this environment.
set(python ${CMAKE_COMMAND} -E env QUADRILLE_BUILD=${PROJECT_BINARY_DIR} PYTHONDONTWRITEBYTECODE=1
  PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support:${PROJECT_SOURCE_DIR}/firmware
  ${PROJECT_SOURCE_DIR}/build/venv/bin/python)
set(ctest ${CMAKE_CTEST_COMMAND} --test-dir ${PROJECT_BINARY_DIR} --parallel ${QUADRILLE_CORES}
  --output-on-failure --no-tests=error --timeout 3600)
set(quick_tests "^(rounds|square|arbiter|array|lane|core|search_jobs|(long_|directed_)?scoreboard|assertions|parts|link|uart|ulpi|tlp|bar)$")
set(cli ${CMAKE_CURRENT_SOURCE_DIR}/cli)

# Builds all that the tests run. The default target is the product alone.
add_custom_target(test-programs)
add_dependencies(test-programs quadrille)
if(TARGET installables)
  add_dependencies(test-programs installables)
endif()

# A test may reach any folder.
add_library(quadrille_host INTERFACE)
foreach(folder explain learn mate perft selftest study timed settings)
  target_link_libraries(quadrille_host INTERFACE quadrille_${folder})
endforeach()
target_link_libraries(quadrille_host INTERFACE fmt::fmt)

add_library(test_support EXCLUDE_FROM_ALL support/reference_card.cpp)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC QUADRILLE_STORED="${CMAKE_CURRENT_SOURCE_DIR}/stored")
target_link_libraries(test_support PUBLIC quadrille_host)

add_library(test_main OBJECT EXCLUDE_FROM_ALL support/main.cpp)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
target_compile_options(test_main PRIVATE -O0)

# Each tag is a test of its own, so that they run side by side. Every case needs one.
function(quadrille_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;TAGS")
  add_executable(${name} EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE test_main test_support ${arg_LIBRARIES})
  target_compile_options(${name} PRIVATE -O1)
  add_dependencies(test-programs ${name})
  foreach(tag IN LISTS arg_TAGS)
    add_test(NAME ${tag} COMMAND ${name} [${tag}])
  endforeach()
  if(NOT arg_TAGS)
    add_test(NAME ${name} COMMAND ${name})
  endif()
endfunction()

add_library(parsers EXCLUDE_FROM_ALL fuzz/frames.cpp fuzz/parsers.cpp fuzz/uci.cpp)
target_include_directories(parsers PUBLIC .)
target_link_libraries(parsers PUBLIC quadrille_host)
target_compile_options(parsers PRIVATE -O1)

quadrille_test_program(unit_tests
  LIBRARIES parsers quadrille_standalone
  SOURCES
    unit/book_test.cpp
    unit/bounds_test.cpp
    unit/card_test.cpp
    unit/emulator_test.cpp
    unit/epd_test.cpp
    unit/job_search_test.cpp
    unit/learn_test.cpp
    unit/network_test.cpp
    unit/offload_test.cpp
    unit/pgn_test.cpp
    unit/position_test.cpp
    unit/property_test.cpp
    unit/pruning_test.cpp
    unit/queue_test.cpp
    unit/san_test.cpp
    unit/search_test.cpp
    unit/standalone_test.cpp
    unit/statistics_test.cpp
    unit/style_test.cpp
    unit/timed_test.cpp
    unit/wire_card_test.cpp)

quadrille_test_program(endgame_tables SOURCES unit/endgame_test.cpp LIBRARIES ZLIB::ZLIB)

quadrille_test_program(deepen_tests
  SOURCES deepen/codec_test.cpp deepen/correction_test.cpp deepen/cursor_test.cpp
    deepen/lane_test.cpp deepen/sdram_test.cpp deepen/shared_search_test.cpp deepen/table_test.cpp)

add_subdirectory(debug)

if(TARGET quadrille_verilated)
  add_subdirectory(regress)
  add_subdirectory(rtl)
  add_subdirectory(scoreboard)
  add_subdirectory(link)
  add_subdirectory(pcie)
endif()

add_executable(print_moves EXCLUDE_FROM_ALL support/print_moves.cpp)
target_link_libraries(print_moves PRIVATE quadrille_host)
add_dependencies(test-programs print_moves)

# It links nothing of the project's, so that it can judge the engine.
add_executable(ending_solver EXCLUDE_FROM_ALL support/ending_solver.cpp)
add_dependencies(test-programs ending_solver)

# These tests use both cards, so they fail without Verilator.
file(GLOB scripts RELATIVE ${cli} ${cli}/test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "test_(.*)\\.py" "\\1" name ${script})
  add_test(NAME ${name} COMMAND ${python} -m pytest -q -rs ${cli}/${script})
endforeach()
set_tests_properties(usb PROPERTIES COST 200)
set_tests_properties(standalone PROPERTIES COST 100 PROCESSORS 2)
set_tests_properties(suites PROPERTIES COST 100 SKIP_REGULAR_EXPRESSION "no public suites")

set(install_package ${CMAKE_CURRENT_SOURCE_DIR}/python/install.sh ${PROJECT_BINARY_DIR})
add_test(NAME python COMMAND ${install_package} wheel)
set_tests_properties(python PROPERTIES COST 300 PROCESSORS 2)
add_custom_target(python-from-git COMMAND ${install_package} git USES_TERMINAL)
add_custom_target(python-figures
  COMMAND ${install_package} wheel ${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/python_package.py USES_TERMINAL)

add_custom_target(full-suites
  COMMAND ${CMAKE_COMMAND} -E env QUADRILLE_FULL=1 ${python} -m pytest -q -s ${cli}/test_suites.py
    ${cli}/test_mate.py ${cli}/test_serial.py ${cli}/test_syzygy.py
  DEPENDS test-programs USES_TERMINAL)
add_custom_target(model-against-rtl
  COMMAND ${CMAKE_COMMAND} -E env QUADRILLE_FULL=1 ${python} -m pytest -q -s ${cli}/test_offload.py -k same_search
  DEPENDS quadrille USES_TERMINAL)
add_custom_target(core-checks
  COMMAND ${python} -m pytest -q -s -rs -o pythonpath=${cli} ${CMAKE_CURRENT_SOURCE_DIR}/core
  DEPENDS core-verilog USES_TERMINAL)
add_custom_target(seeded-endings
  COMMAND ${CMAKE_COMMAND} -E env QUADRILLE_FULL=1 ${python} -m pytest -q -s ${cli}/test_seeded_endings.py
  DEPENDS quadrille ending_solver USES_TERMINAL)
add_custom_target(benchmark
  COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/benchmark.py ${PROJECT_BINARY_DIR}
  DEPENDS test-programs USES_TERMINAL)
add_custom_target(refereed-games
  COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/referee.py ${PROJECT_BINARY_DIR}
  DEPENDS quadrille USES_TERMINAL)
add_custom_target(refereed-collisions
  COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/referee.py ${PROJECT_BINARY_DIR}
    --games 200 --card timed:ulx3s-85f:key-bits=4
  DEPENDS quadrille USES_TERMINAL)
add_custom_target(offload-figures
  COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/offload.py ${PROJECT_BINARY_DIR}
  DEPENDS quadrille USES_TERMINAL)
add_custom_target(strength-figures
  COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/strength.py ${PROJECT_BINARY_DIR}
  COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/wdl.py ${PROJECT_BINARY_DIR}
  DEPENDS quadrille USES_TERMINAL)
add_executable(endgame_probes EXCLUDE_FROM_ALL benchmarks/endgame_probes.cpp)
target_link_libraries(endgame_probes PRIVATE test_support)
add_custom_target(endgame-figures
  COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/endgames.py ${PROJECT_BINARY_DIR}
  DEPENDS quadrille endgame_probes USES_TERMINAL)
add_custom_target(queue-figures
  COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/queued_work.py ${PROJECT_BINARY_DIR}
  DEPENDS quadrille USES_TERMINAL)
add_custom_target(learning-figures
  COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/styles_and_rules.py ${PROJECT_BINARY_DIR}
  DEPENDS quadrille USES_TERMINAL)
foreach(tool deep_perft host_costs)
  add_executable(${tool} EXCLUDE_FROM_ALL benchmarks/${tool}.cpp)
  target_link_libraries(${tool} PRIVATE test_support)
  string(REPLACE _ - target ${tool})
  add_custom_target(${target} COMMAND ${tool} USES_TERMINAL)
endforeach()
add_executable(one_context EXCLUDE_FROM_ALL benchmarks/one_context.cpp)
target_link_libraries(one_context PRIVATE quadrille_host)
foreach(port arm64 windows)
  add_custom_target(${port}
    COMMAND ${PROJECT_SOURCE_DIR}/host/package/cross/${port}.sh ${PROJECT_BINARY_DIR}/${port}
    COMMAND ${CMAKE_COMMAND} -E env QUADRILLE_PORT=${port} ${python} -m pytest -q -rs -o pythonpath=${cli}
      ${CMAKE_CURRENT_SOURCE_DIR}/install/test_ports.py
    DEPENDS quadrille terminal_rig USES_TERMINAL)
endforeach()
add_custom_target(fresh-debian
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/fresh_debian.sh ${CMAKE_CURRENT_BINARY_DIR} USES_TERMINAL)
add_custom_target(fresh-debian-13
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/fresh_debian.sh ${CMAKE_CURRENT_BINARY_DIR} trixie USES_TERMINAL)
add_custom_target(newest-verilator
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/newest_verilator.sh ${PROJECT_BINARY_DIR} USES_TERMINAL)
add_custom_target(proofs
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/firmware
    ${Python3_EXECUTABLE} -B -u ${CMAKE_CURRENT_SOURCE_DIR}/formal/prove.py ${PROJECT_BINARY_DIR}
  USES_TERMINAL)

include(flavoured_runs.cmake)
