// The whole library.
#ifndef STAN_MATH_GPU_HPP_
#define STAN_MATH_GPU_HPP_

#include "stan/math/gpu/matrix_gpu.hpp"
#include "stan/math/gpu/offload.hpp"
#include "stan/math/gpu/opencl_context.hpp"

#endif  // STAN_MATH_GPU_HPP_
