# For projects that use the library. Its own tests are built by make.
cmake_minimum_required(VERSION 3.18)

file(STRINGS stan/math/gpu/support/config.hpp version REGEX "define STAN_MATH_GPU_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
project(stan-math-gpu VERSION ${version} LANGUAGES CXX)

set(STAN_MATH_GPU_HEADERS "${PROJECT_SOURCE_DIR}")
include(lib/stan-math-gpu-target.cmake)

configure_file(lib/stan-math-gpu-config-version.cmake.in stan-math-gpu-config-version.cmake @ONLY)
configure_file(lib/stan-math-gpu.pc.in stan-math-gpu.pc @ONLY)
install(DIRECTORY stan DESTINATION include USE_SOURCE_PERMISSIONS)
install(FILES LICENSE.md DESTINATION share/doc/stan-math-gpu)
install(FILES "${PROJECT_BINARY_DIR}/stan-math-gpu.pc" DESTINATION share/pkgconfig)
install(FILES lib/stan-math-gpu-config.cmake lib/stan-math-gpu-target.cmake
  "${PROJECT_BINARY_DIR}/stan-math-gpu-config-version.cmake"
  DESTINATION share/cmake/stan-math-gpu)
