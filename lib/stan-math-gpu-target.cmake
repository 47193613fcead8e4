# Defines stan::math_gpu for the headers in STAN_MATH_GPU_HEADERS. The project
# that uses the library sets STAN_OPENCL, whether or not it was installed.
if(TARGET stan::math_gpu)
  return()
endif()
if(NOT DEFINED STAN_OPENCL)
  option(STAN_OPENCL "Use OpenCL; without it, offload runs on Eigen" ON)
endif()

add_library(stan::math_gpu INTERFACE IMPORTED GLOBAL)
target_include_directories(stan::math_gpu INTERFACE "${STAN_MATH_GPU_HEADERS}")
target_compile_features(stan::math_gpu INTERFACE cxx_std_17)

if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 REQUIRED NO_MODULE)
endif()
# Found targets are not visible from a parent folder, so paths are passed on.
get_target_property(STAN_MATH_GPU_EIGEN Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(stan::math_gpu INTERFACE ${STAN_MATH_GPU_EIGEN})

if(STAN_OPENCL)
  find_package(OpenCL REQUIRED)
  find_package(Threads REQUIRED)
  find_path(STAN_MATH_GPU_OPENCL_HPP CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS} REQUIRED)
  target_compile_definitions(stan::math_gpu INTERFACE STAN_OPENCL)
  target_include_directories(stan::math_gpu INTERFACE
    "${STAN_MATH_GPU_OPENCL_HPP}" ${OpenCL_INCLUDE_DIRS})
  target_link_libraries(stan::math_gpu INTERFACE ${CMAKE_THREAD_LIBS_INIT} ${OpenCL_LIBRARIES})
endif()

# stan::math_gpu_distributed exists where StarPU and Open MPI do.
find_package(PkgConfig QUIET)
if(STAN_OPENCL AND PKG_CONFIG_FOUND)
  pkg_check_modules(STAN_MATH_GPU_STARPU QUIET IMPORTED_TARGET GLOBAL starpumpi-1.3 ompi)
  if(STAN_MATH_GPU_STARPU_FOUND)
    add_library(stan::math_gpu_distributed INTERFACE IMPORTED GLOBAL)
    target_link_libraries(stan::math_gpu_distributed INTERFACE
      stan::math_gpu PkgConfig::STAN_MATH_GPU_STARPU)
  endif()
endif()
