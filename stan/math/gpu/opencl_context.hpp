// The device in use: `opencl_context`, and OpenCL errors.
#ifndef STAN_MATH_GPU_OPENCL_CONTEXT_HPP_
#define STAN_MATH_GPU_OPENCL_CONTEXT_HPP_

#include "stan/math/gpu/matrix/context/opencl_context_handle.hpp"
#include "stan/math/gpu/matrix/context/stream_gpu.hpp"
#include "stan/math/gpu/runtime/check_opencl.hpp"

#endif  // STAN_MATH_GPU_OPENCL_CONTEXT_HPP_
