# Built by pip, through pyproject.toml in the project's root.
cmake_minimum_required(VERSION 3.18)
project(stan_math_gpu LANGUAGES CXX)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
get_filename_component(STAN_MATH_GPU_HEADERS ../.. ABSOLUTE)
set(STAN_OPENCL ON)
include(../../lib/stan-math-gpu-target.cmake)

nanobind_add_module(_core NOMINSIZE core.cpp processes.cpp terms.cpp)
target_link_libraries(_core PRIVATE stan::math_gpu)
install(TARGETS _core DESTINATION stan_math_gpu)
install(DIRECTORY ../../stan DESTINATION stan_math_gpu/include USE_SOURCE_PERMISSIONS)
