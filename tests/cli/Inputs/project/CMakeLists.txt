cmake_minimum_required(VERSION 3.21)
project(Kernels C CXX)

find_package(OpenMP REQUIRED)
add_library(static STATIC static.c)
add_library(shared SHARED shared.cpp)
add_executable(main main.c)
target_link_libraries(main static shared OpenMP::OpenMP_C)
