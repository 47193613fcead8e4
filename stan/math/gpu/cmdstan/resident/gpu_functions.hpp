// The way into the functions that a Stan program calls by their gpu_ names.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_GPU_FUNCTIONS_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_GPU_FUNCTIONS_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <array>

#include "stan/math/gpu/cmdstan/resident/call.hpp"

namespace stan::math::gpu::detail::resident {

/** Runs the function of this name on the device, whatever the sizes. Its errors
 * are the library's. */
term gpu_function(const char* name, bool propto, const arguments& a);

template <typename R, typename... A>
R call_gpu_function(const char* name, bool propto, const A&... a) {
  // The model's other work is judged without this.
  const balance before = balance::get();
  const std::array<argument, sizeof...(A)> all = {argument::of(a)...};
  const term result =
      gpu_function(name, propto, arguments(all.data(), all.size()));
  R value;
  if constexpr (is_real<R>) {
    value = result.number().as<R>();
  } else {
    value = to_host<typename R::Scalar>(result);
  }
  balance::get() = before;
  return value;
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_GPU_FUNCTIONS_HPP_
