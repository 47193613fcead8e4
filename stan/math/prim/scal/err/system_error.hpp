// `system_error(function, name, code, message)`.
#ifndef STAN_MATH_PRIM_SCAL_ERR_SYSTEM_ERROR_HPP_
#define STAN_MATH_PRIM_SCAL_ERR_SYSTEM_ERROR_HPP_

#include "stan/math/gpu/runtime/check_opencl.hpp"

#endif  // STAN_MATH_PRIM_SCAL_ERR_SYSTEM_ERROR_HPP_
