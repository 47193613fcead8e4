// The one place that includes OpenCL.
//
// The library holds objects in the C++ wrappers, but calls the C functions and
// checks their codes. Whether a wrapper throws depends on the macros of
// whichever source file the linker saw first, and that may be a user's.
#ifndef STAN_MATH_GPU_RUNTIME_OPENCL_HPP_
#define STAN_MATH_GPU_RUNTIME_OPENCL_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#ifndef CL_HPP_TARGET_OPENCL_VERSION
#define CL_HPP_TARGET_OPENCL_VERSION 120
#endif
#ifndef CL_HPP_MINIMUM_OPENCL_VERSION
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#if !defined(CL_HPP_) && !defined(CL_HPP_ENABLE_EXCEPTIONS)
#define CL_HPP_ENABLE_EXCEPTIONS
#endif

#include <CL/opencl.hpp>

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_OPENCL_HPP_
