# A flavour is a build of its own, inside the main one, with something added for testing.

set(QUADRILLE_FLAVOUR "" CACHE STRING "Set by the targets that need one")
set(QUADRILLE_MAIN_BUILD "" CACHE PATH "Where a flavour finds the models that it does not change")

if(QUADRILLE_FLAVOUR STREQUAL coverage)
  add_compile_definitions(QUADRILLE_COVERAGE_FOLDER="${PROJECT_BINARY_DIR}/counts")
elseif(QUADRILLE_FLAVOUR MATCHES "^(address|fuzz)$")
  set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
  # Only with ucontext does Boost tell the sanitizer when a fiber changes stacks.
  target_compile_definitions(quadrille_settings INTERFACE BOOST_USE_ASAN BOOST_USE_UCONTEXT)
  add_library(ucontext_fibers ${CMAKE_CURRENT_LIST_DIR}/support/ucontext_fibers.cpp)
  target_compile_definitions(ucontext_fibers PRIVATE BOOST_USE_ASAN BOOST_USE_UCONTEXT)
  target_link_libraries(quadrille_settings INTERFACE ucontext_fibers)
  if(QUADRILLE_FLAVOUR STREQUAL fuzz)
    list(APPEND sanitize -fsanitize=fuzzer-no-link)
  endif()
elseif(QUADRILLE_FLAVOUR STREQUAL thread)
  # A fiber's calls do not nest with its thread's, and would overflow the record of them.
  set(sanitize -fsanitize=thread --param=tsan-instrument-func-entry-exit=0)
endif()
if(sanitize)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -D_GLIBCXX_ASSERTIONS")
  target_compile_options(quadrille_settings INTERFACE ${sanitize})
  target_link_options(quadrille_settings INTERFACE ${sanitize})
endif()

# Changes a model's sources, Verilator's arguments and the optimisation to suit the flavour. Empties
# the sources if the main build's model will do, as for those that would compile the array again.
function(quadrille_flavour_model name sources_variable arguments_variable optimise_variable)
  set(sources ${${sources_variable}})
  set(arguments ${${arguments_variable}})
  if(NOT QUADRILLE_FLAVOUR MATCHES "^(coverage|mutants)$"
      OR NOT (name MATCHES "^(core|scoreboard|square|crossing|lights)$" OR sources MATCHES shared_lane.sv))
    set(sources "")
  elseif(QUADRILLE_FLAVOUR STREQUAL coverage)
    list(APPEND arguments --coverage --coverage-max-width 64)
    # Optimising the counters fully takes longer than running them.
    set(${optimise_variable} -Og PARENT_SCOPE)
    if(name MATCHES "^(core|scoreboard)$")
      list(PREPEND sources ${PROJECT_SOURCE_DIR}/tests/coverage/one_square.vlt)
      list(APPEND sources ${PROJECT_SOURCE_DIR}/tests/coverage/corners.sv
        ${PROJECT_SOURCE_DIR}/tests/coverage/search_corners.sv)
    endif()
  else()
    set(planted ${PROJECT_BINARY_DIR}/planted)
    list(TRANSFORM sources REPLACE "^.*/rtl/([a-z]+/qd_[a-z_]+\\.sv)$" "${planted}/\\1")
    list(PREPEND sources ${planted}/planted_pkg.sv)
    list(APPEND arguments -Wno-fatal -Wno-lint -Wno-UNOPTFLAT)
  endif()
  set(${sources_variable} ${sources} PARENT_SCOPE)
  set(${arguments_variable} ${arguments} PARENT_SCOPE)
endfunction()

# Defines a target that configures a flavour with OPTIONS, and runs the target of the same name there.
function(quadrille_flavour_target target flavour)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "OPTIONS;DEPENDS")
  set(folder ${PROJECT_BINARY_DIR}/${flavour})
  add_custom_target(${target}
    COMMAND ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} -B ${folder} -G ${CMAKE_GENERATOR}
      -DQUADRILLE_FLAVOUR=${flavour} -DQUADRILLE_MAIN_BUILD=${PROJECT_BINARY_DIR}
      -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER} ${arg_OPTIONS}
    COMMAND ${CMAKE_COMMAND} --build ${folder} --parallel ${QUADRILLE_CORES} --target ${target}
    DEPENDS ${arg_DEPENDS} USES_TERMINAL VERBATIM)
endfunction()
