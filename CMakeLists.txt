cmake_minimum_required(VERSION 3.22)
project(quadrille VERSION 0.1.1 LANGUAGES CXX
  DESCRIPTION "Chess coprocessor for open-toolchain FPGAs, and its UCI engine")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(QUADRILLE_RTL "Build the RTL simulation, if Verilator is installed" ON)
option(QUADRILLE_TESTS "Define the tests and benchmarks, if Catch2 is installed" ON)
option(QUADRILLE_PYTHON "Build the Python module, as pip does" OFF)
option(QUADRILLE_UNITY "Compile each folder as one unit, which is far sooner from scratch" ON)

if(QUADRILLE_PYTHON)
  add_compile_options(-fPIC -fno-semantic-interposition)
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

include(GNUInstallDirs)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_package(Python3 3.10 COMPONENTS Interpreter)

# Settings for the project's own code, which Verilator's output does not get.
add_library(quadrille_settings INTERFACE)
target_compile_options(quadrille_settings INTERFACE -Wall -Wextra -Wpedantic -Wshadow)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  target_compile_options(quadrille_settings INTERFACE -Wno-restrict)  # misfires on joined strings
endif()

if(MINGW)
  # GCC cannot align a stack for AVX there.
  target_compile_options(quadrille_settings INTERFACE -Wa,-muse-unaligned-vector-move,-mbig-obj)
  target_compile_definitions(quadrille_settings INTERFACE _FILE_OFFSET_BITS=64 _WIN32_WINNT=0x0a00)
  target_link_options(quadrille_settings INTERFACE -static LINKER:--stack,8388608)
endif()

cmake_host_system_information(RESULT QUADRILLE_CORES QUERY NUMBER_OF_LOGICAL_CORES)

include(folders.cmake)
include(tests/flavours.cmake)
include(firmware/boards.cmake)
add_subdirectory(driver)
add_subdirectory(rtl)
add_subdirectory(sim)
add_subdirectory(host)
add_subdirectory(firmware)
if(QUADRILLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
