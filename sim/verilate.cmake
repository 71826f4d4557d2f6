# Verilator's own CMake support runs it while configuring, for every model whether needed or not,
# and compiles its runtime into each. This runs it at build time, and shares the runtime.

find_program(VERILATOR verilator)
if(QUADRILLE_RTL AND VERILATOR)
  execute_process(COMMAND ${VERILATOR} --version OUTPUT_VARIABLE version)
  execute_process(COMMAND ${VERILATOR} --getenv VERILATOR_ROOT
    OUTPUT_VARIABLE root OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(NOT version MATCHES "^Verilator [5-9]")
  message(STATUS "Left out: --card rtl and the RTL testbenches, which need Verilator 5")
  return()
endif()

find_package(ZLIB REQUIRED)
add_library(quadrille_verilated ${CMAKE_CURRENT_LIST_DIR}/rtl/assertion.cpp)
foreach(part "" _dpi _threads)
  target_sources(quadrille_verilated PRIVATE ${root}/include/verilated${part}.cpp)
endforeach()
if(QUADRILLE_FLAVOUR STREQUAL coverage)
  target_sources(quadrille_verilated PRIVATE ${root}/include/verilated_cov.cpp)
endif()
target_include_directories(quadrille_verilated SYSTEM PUBLIC ${root}/include ${root}/include/vltstd)
target_compile_options(quadrille_verilated PRIVATE -w -O1 -fPIC)
target_link_libraries(quadrille_verilated PUBLIC Threads::Threads)

add_library(quadrille_fst ${root}/include/verilated_fst_c.cpp)
target_compile_options(quadrille_fst PRIVATE -w -O1 -fPIC)
target_link_libraries(quadrille_fst PUBLIC quadrille_verilated PRIVATE ZLIB::ZLIB)
# Older versions bring their own copy of LZ4 for FST.
if(EXISTS ${root}/include/fstcpp)
  pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
  target_link_libraries(quadrille_fst PRIVATE PkgConfig::lz4)
endif()

# Defines the library `model_NAME`, with the class VNAME in VNAME.h. With AS_MODULE, it also
# writes VNAME/MODULE.sv, by which other models can use this one without compiling it again.
function(quadrille_verilate name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TOP;OPTIMISE;AS_MODULE" "SOURCES;ARGUMENTS")
  set(directory ${CMAKE_CURRENT_BINARY_DIR}/V${name})
  if(QUADRILLE_FLAVOUR)
    quadrille_flavour_model(${name} arg_SOURCES arg_ARGUMENTS arg_OPTIMISE)
  endif()
  set(runtime quadrille_verilated)
  if(--trace-fst IN_LIST arg_ARGUMENTS)
    set(runtime quadrille_fst)
  endif()
  if(NOT arg_SOURCES)
    string(REPLACE ${PROJECT_BINARY_DIR} ${QUADRILLE_MAIN_BUILD} main ${CMAKE_CURRENT_BINARY_DIR})
    add_library(model_${name} INTERFACE)
    target_include_directories(model_${name} SYSTEM INTERFACE ${main}/V${name})
    target_link_libraries(model_${name} INTERFACE ${main}/libmodel_${name}.a ${runtime})
    return()
  endif()
  set(outputs ${directory}/model.cpp ${directory}/slow.cpp ${directory}/V${name}.h)
  if(arg_AS_MODULE)
    list(APPEND arg_ARGUMENTS --lib-create ${arg_AS_MODULE})
    list(APPEND outputs ${directory}/${arg_AS_MODULE}.sv)
  endif()
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${directory}
    COMMAND ${VERILATOR} --cc -O3 --x-initial unique --x-assign unique --output-split 0
      --output-split-cfuncs 400 -DQD_ASSERT_BY_DPI
      --prefix V${name} --top-module ${arg_TOP} --Mdir ${directory}
      ${arg_ARGUMENTS} ${arg_SOURCES}
    COMMAND ${CMAKE_COMMAND} -DDIRECTORY=${directory} -P ${PROJECT_SOURCE_DIR}/sim/unite.cmake
    DEPENDS ${arg_SOURCES}
    COMMENT "Verilating ${name}"
    VERBATIM)
  add_library(model_${name} EXCLUDE_FROM_ALL ${directory}/model.cpp ${directory}/slow.cpp)
  set_source_files_properties(${directory}/slow.cpp PROPERTIES COMPILE_OPTIONS -O0)
  target_include_directories(model_${name} SYSTEM PUBLIC ${directory})
  target_compile_options(model_${name} PRIVATE -w ${arg_OPTIMISE})
  target_link_libraries(model_${name} PUBLIC ${runtime})
endfunction()
