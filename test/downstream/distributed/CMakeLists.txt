cmake_minimum_required(VERSION 3.18)
project(agreement CXX)

find_package(stan-math-gpu REQUIRED)
add_executable(client agreement.cpp lone_start.cpp)
target_link_libraries(client PRIVATE stan::math_gpu_distributed)
target_link_libraries(client PRIVATE gtest)
target_compile_options(client PRIVATE -Wall -Wextra -Werror)
target_link_options(client PRIVATE LINKER:--wrap=starpu_init)
