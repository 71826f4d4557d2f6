# The program with the search's assertions on, and the same with a fault planted in the search.
# Their objects come before the libraries' in the link, and so take their place.

set(search ${PROJECT_SOURCE_DIR}/host/search)
file(GLOB sources CONFIGURE_DEPENDS ${search}/*.cpp ${PROJECT_SOURCE_DIR}/host/offload/*.cpp)
list(REMOVE_ITEM sources ${search}/alpha_beta.cpp)

add_library(search_asserted OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(search_asserted PUBLIC quadrille_offload quadrille_settings)
target_compile_options(search_asserted PUBLIC -UNDEBUG -Og)
# Boost's own need every user of its fibers to have them on.
target_compile_definitions(search_asserted PUBLIC BOOST_DISABLE_ASSERTS)
set_target_properties(search_asserted PROPERTIES UNITY_BUILD ${QUADRILLE_UNITY} UNITY_BUILD_BATCH_SIZE 0)

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sim/lane/*.cpp)
add_library(lane_asserted OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(lane_asserted PRIVATE quadrille_lane quadrille_settings)
target_compile_options(lane_asserted PRIVATE -UNDEBUG -Og)
set_target_properties(lane_asserted PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# The fault: a null move is searched with its parent's window, turned inside out.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${search}/alpha_beta.cpp)
file(READ ${search}/alpha_beta.cpp code)
string(REPLACE "depth, node.window.negated(), NodeType::All" "depth, {-node.window.alpha, -beta}, NodeType::All"
  code "${code}")
file(CONFIGURE OUTPUT planted.cpp CONTENT "@code@" @ONLY)

add_executable(quadrille_debug EXCLUDE_FROM_ALL ${search}/alpha_beta.cpp)
add_executable(quadrille_planted EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/planted.cpp)
foreach(program quadrille_debug quadrille_planted)
  target_sources(${program} PRIVATE ${PROJECT_SOURCE_DIR}/host/main.cpp)
  target_link_libraries(${program} PRIVATE search_asserted lane_asserted quadrille_cli)
  add_dependencies(test-programs ${program})
endforeach()
