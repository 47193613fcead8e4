// For users' own OpenCL calls: the same exceptions that the library throws.
#ifndef STAN_MATH_GPU_RUNTIME_CHECK_OPENCL_HPP_
#define STAN_MATH_GPU_RUNTIME_CHECK_OPENCL_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <system_error>

#include "stan/math/gpu/runtime/error.hpp"
#include "stan/math/gpu/support/shared_names.hpp"

namespace stan::math::gpu {

/**
 * Throws std::system_error with an OpenCL error code, and the text
 * "function: name message", followed by the code's name.
 */
[[noreturn]] inline void system_error(const char* function, const char* name,
                                      int code, const char* message) {
  throw std::system_error(code, detail::opencl_category::instance(),
                          detail::text(function, ": ", name, " ", message));
}

/** Throws a caught cl::Error as std::system_error, unless it is CL_SUCCESS. */
template <typename Error>
void check_opencl_error(const char* function, const Error& error) {
  if (error.err() != CL_SUCCESS)
    gpu::system_error(function, error.what(), error.err(), "failed");
}

}  // namespace stan::math::gpu

namespace stan_math_gpu_shared {
using stan::math::gpu::check_opencl_error;
using stan::math::gpu::system_error;
}  // namespace stan_math_gpu_shared

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_CHECK_OPENCL_HPP_
