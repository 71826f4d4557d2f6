find_package(CLI11 REQUIRED)

set(design ${CMAKE_CURRENT_SOURCE_DIR}/tb_deepen.vlt ${QUADRILLE_CHECKED_SOURCES}
  ${CMAKE_CURRENT_SOURCE_DIR}/tb_deepen.sv)

add_library(scoreboard_models OBJECT EXCLUDE_FROM_ALL
  directed.cpp foresight.cpp host_model.cpp main.cpp scenario.cpp)
target_link_libraries(scoreboard_models PUBLIC test_support PRIVATE CLI11::CLI11)
target_compile_options(scoreboard_models PUBLIC -O1)
target_compile_definitions(scoreboard_models PRIVATE QUADRILLE_SCOREBOARD_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

# Each program has a Verilated model of its own.
function(quadrille_scoreboard name)
  quadrille_verilate(${name} TOP tb_deepen ${ARGN})
  add_executable(${name} EXCLUDE_FROM_ALL bench.cpp)
  target_compile_definitions(${name} PRIVATE QUADRILLE_MODEL=V${name} QUADRILLE_MODEL_HEADER="V${name}.h")
  target_link_libraries(${name} PRIVATE scoreboard_models model_${name})
endfunction()

quadrille_scoreboard(scoreboard OPTIMISE -O1 SOURCES ${design})
add_test(NAME scoreboard COMMAND scoreboard --seed 12 --seeds 2 --require common)
# Faults in rare cases need about a million nodes to show.
add_test(NAME long_scoreboard COMMAND scoreboard --seed 20 --nodes 1000000)
set_tests_properties(long_scoreboard PROPERTIES COST 100)
# This seed has a blocked ending, in which no pass is free for an entry from the host.
add_test(NAME starved_scoreboard COMMAND scoreboard --seed 1028 --clocks 300000 --shrinking-runs 0)
set_tests_properties(starved_scoreboard PROPERTIES
  PASS_REGULAR_EXPRESSION "model agree.* [1-9][0-9]+ entries from the host given up")
add_test(NAME directed_scoreboard COMMAND scoreboard --directed)
# Only the job after the reset is refused: the one after the bad part finds the network standing.
string(JOIN ".* " every_case "model agree" "[1-9][0-9]* nodes at the last ply" "[1-9][0-9]* listed promotions"
  "1 lists of root moves answered with none" "1 parts of networks refused" "1 jobs refused for their network"
  "2 replies with a full count of nodes")
set_tests_properties(directed_scoreboard PROPERTIES PASS_REGULAR_EXPRESSION "${every_case}")
add_custom_target(scoreboard-soak COMMAND scoreboard --nodes 20000000 --clocks 1000000 --require all USES_TERMINAL)

# The table takes each write a clock late, beyond where the testbench looks.
set(ram ${PROJECT_SOURCE_DIR}/rtl/common/qd_forwarding_ram.sv)
set(late_ram ${CMAKE_CURRENT_BINARY_DIR}/qd_forwarding_ram.sv)
add_custom_command(OUTPUT ${late_ram}
  COMMAND ${CMAKE_COMMAND} -DINPUT=${ram} -DOUTPUT=${late_ram} -P ${CMAKE_CURRENT_SOURCE_DIR}/add_register.cmake
  DEPENDS ${ram} add_register.cmake)
list(TRANSFORM design REPLACE "^.*/qd_forwarding_ram.sv$" ${late_ram} OUTPUT_VARIABLE late_design)
quadrille_scoreboard(late_scoreboard OPTIMISE -Og SOURCES ${late_design})
add_test(NAME late_scoreboard COMMAND late_scoreboard --seed 12 --shrinking-runs 6)
set_tests_properties(late_scoreboard PROPERTIES
  PASS_REGULAR_EXPRESSION "seed 12 fails at clock [0-9]+: [^\n]* in the RTL, .*With [0-9]+ of its .*--waveform")
add_dependencies(test-programs scoreboard late_scoreboard)

quadrille_scoreboard(traced_scoreboard OPTIMISE -O0 SOURCES ${design}
  ARGUMENTS --trace-fst --trace-structs --no-trace-params --timescale 1ns/1ns --output-split-ctrace 400)
target_compile_definitions(traced_scoreboard PRIVATE QUADRILLE_TRACES)

# The linter needs bench.cpp once, with a model that the tests have built.
set_target_properties(late_scoreboard traced_scoreboard PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
