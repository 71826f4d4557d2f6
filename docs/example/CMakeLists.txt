cmake_minimum_required(VERSION 3.22)
project(checks LANGUAGES CXX)

find_package(quadrille 0.1 REQUIRED)
add_executable(checks checks.cpp)
target_link_libraries(checks PRIVATE quadrille::quadrille)
