get_filename_component(STAN_MATH_GPU_HEADERS "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)
include("${CMAKE_CURRENT_LIST_DIR}/stan-math-gpu-target.cmake")
