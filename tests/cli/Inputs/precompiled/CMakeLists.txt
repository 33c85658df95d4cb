cmake_minimum_required(VERSION 3.25)
project(Precompiled C)

add_executable(x main.c)
target_compile_definitions(x PRIVATE OFFSET=2)
target_include_directories(x PRIVATE include)
target_precompile_headers(x PRIVATE common.h)
