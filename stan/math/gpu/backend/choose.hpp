// Gives a device its back ends. Each vendor's has a line here.
#ifndef STAN_MATH_GPU_BACKEND_CHOOSE_HPP_
#define STAN_MATH_GPU_BACKEND_CHOOSE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <memory>
#include <string>

#include "stan/math/gpu/backend/nvidia/backend.hpp"
#include "stan/math/gpu/backend/portable/backend.hpp"
#include "stan/math/gpu/backend/portable/batch/backend.hpp"
#include "stan/math/gpu/runtime/settings.hpp"

namespace stan::math::gpu::detail {

/** For a machine on which OpenCL finds no driver. */
inline constexpr const char* driver_advice = nvidia::driver_advice;

using nvidia::with_true_limits;

template <typename T>
std::unique_ptr<backend<T>> choose_backend(stream& on,
                                           const std::string& wanted) {
  if (wanted != "portable" && nvidia::compute_capability(on.device().info) > 0)
    return std::make_unique<nvidia::backend<T>>(on, wanted);
  return std::make_unique<portable::backend<T>>(
      on.device(), wanted == "portable"
                       ? "STAN_OPENCL_KERNELS asks for it"
                       : "the device is not of compute capability 8.0 or 9.0");
}

inline std::shared_ptr<backends> choose_backends(stream& on) {
  const std::string wanted = choice_setting(
      "STAN_OPENCL_KERNELS",
      {"portable", "tensor", "tensor80", "tensor90", "fma", "fma70"});
  auto chosen = std::make_shared<backends>();
  chosen->for_double_batches =
      std::make_unique<portable::batch_backend<double>>(on.device());
  chosen->for_float_batches =
      std::make_unique<portable::batch_backend<float>>(on.device());
  chosen->for_float = choose_backend<float>(on, wanted);
  chosen->for_double = choose_backend<double>(on, wanted);
  return chosen;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_CHOOSE_HPP_
