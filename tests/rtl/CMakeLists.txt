set(design ${QUADRILLE_RTL_SOURCES})
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(lane ${PROJECT_SOURCE_DIR}/rtl/lane/qd_lane.sv)
set(late_lane ${CMAKE_CURRENT_BINARY_DIR}/qd_lane.sv)

add_custom_command(OUTPUT ${late_lane}
  COMMAND ${CMAKE_COMMAND} -DINPUT=${lane} -DOUTPUT=${late_lane} -P ${here}/add_register.cmake
  DEPENDS ${lane} add_register.cmake)
set(laneless_design ${design})
list(FILTER laneless_design EXCLUDE REGEX /qd_lane.sv$)

quadrille_verilate(square TOP tb_square OPTIMISE -O1 SOURCES ${design} ${here}/tb_square.sv)
quadrille_verilate(arbiter TOP qd_arbiter OPTIMISE -O1 SOURCES ${design})
quadrille_verilate(array TOP tb_array OPTIMISE -O1 SOURCES ${design} ${here}/tb_array.sv)
quadrille_verilate(movegen TOP qd_movegen OPTIMISE -O0 SOURCES ${design} ${QUADRILLE_AXIS_SOURCES})
quadrille_verilate(lane TOP tb_lane OPTIMISE -O2 SOURCES ${design} ${here}/tb_lane.sv
  AS_MODULE verilated_lane)
quadrille_verilate(search_lane TOP tb_lane OPTIMISE -O2 SOURCES ${design} ${here}/tb_lane.sv
  ARGUMENTS "-GSearch=1'b1" AS_MODULE verilated_search_lane)

# As quadrille_verilate, for a design with lanes. SOURCES are those beyond rtl/sources.f.
set(lane_sharing_design ${laneless_design} ${here}/shared_lane.sv)
foreach(name lane search_lane)
  get_target_property(folder model_${name} INTERFACE_INCLUDE_DIRECTORIES)
  list(APPEND lane_sharing_design ${folder}/verilated_${name}.sv)
endforeach()
set(lane_sharing_design ${lane_sharing_design} CACHE INTERNAL "")
function(quadrille_verilate_around_lane name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TOP" "SOURCES;ARGUMENTS")
  quadrille_verilate(${name} TOP ${arg_TOP} OPTIMISE -O2
    SOURCES ${lane_sharing_design} ${arg_SOURCES} ARGUMENTS -Wno-UNOPTFLAT ${arg_ARGUMENTS})
  target_link_libraries(model_${name} INTERFACE model_lane model_search_lane)
endfunction()

quadrille_verilate(late_lane TOP qd_lane OPTIMISE -O0 SOURCES ${laneless_design} ${late_lane}
  ARGUMENTS "-GSearch=1'b0")
quadrille_verilate_around_lane(two_lanes TOP qd_core
  ARGUMENTS -GLanes=2 "-GSearch=1'b0" -GBoard=7 -GClockKhz=75000 -GBuildId=305441741)
quadrille_verilate(lean_core TOP qd_core OPTIMISE -O0 SOURCES ${design}
  ARGUMENTS "-GSearch=1'b0" "-GBulkCounter=1'b0")

set(common ${PROJECT_SOURCE_DIR}/rtl/common)
set(faulty_skid ${CMAKE_CURRENT_BINARY_DIR}/qd_skid_buffer.sv)
add_custom_command(OUTPUT ${faulty_skid}
  COMMAND ${CMAKE_COMMAND} -DINPUT=${common}/qd_skid_buffer.sv -DOUTPUT=${faulty_skid}
    -P ${here}/plant_fault.cmake
  DEPENDS ${common}/qd_skid_buffer.sv plant_fault.cmake)
quadrille_verilate(skid TOP qd_skid_buffer SOURCES ${common}/qd_assert.svh ${common}/qd_skid_buffer.sv)
quadrille_verilate(faulty_skid TOP qd_skid_buffer SOURCES ${common}/qd_assert.svh ${faulty_skid})

quadrille_test_program(rtl_tests
  SOURCES
    arbiter_test.cpp
    array_model.cpp
    array_test.cpp
    assertion_test.cpp
    core_test.cpp
    lane_model.cpp
    lane_test.cpp
    movegen_test.cpp
    plain_rules.cpp
    search_test.cpp
    square_test.cpp
  LIBRARIES model_square model_arbiter model_array model_lane model_late_lane model_two_lanes
    model_lean_core model_movegen model_skid model_faulty_skid regress_rig
  TAGS square arbiter array movegen lane core search_jobs assertions)

add_executable(lane_rate EXCLUDE_FROM_ALL ../benchmarks/lane_rate.cpp)
target_link_libraries(lane_rate PRIVATE test_support model_lane)
add_dependencies(test-programs lane_rate)
