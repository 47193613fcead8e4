// `check_opencl_error(function, cl::Error)`.
#ifndef STAN_MATH_PRIM_ARR_ERR_CHECK_OPENCL_HPP_
#define STAN_MATH_PRIM_ARR_ERR_CHECK_OPENCL_HPP_

#include "stan/math/gpu/runtime/check_opencl.hpp"

#endif  // STAN_MATH_PRIM_ARR_ERR_CHECK_OPENCL_HPP_
