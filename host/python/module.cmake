# quadrille._core, the compiled half of the Python package.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS python/module.cpp python/positions.cpp)
target_link_libraries(_core PRIVATE quadrille_python quadrille_settings fmt::fmt)
install(TARGETS _core DESTINATION quadrille COMPONENT python EXCLUDE_FROM_ALL)
