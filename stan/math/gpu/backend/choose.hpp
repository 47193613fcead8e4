// Gives a device its back ends. Each vendor's has a line here.
#ifndef STAN_MATH_GPU_BACKEND_CHOOSE_HPP_
#define STAN_MATH_GPU_BACKEND_CHOOSE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <memory>
#include <string>
#include <utility>

#include "stan/math/gpu/backend/nvidia/batch/backend.hpp"
#include "stan/math/gpu/backend/portable/backend.hpp"
#include "stan/math/gpu/backend/portable/batch/backend.hpp"
#include "stan/math/gpu/runtime/settings.hpp"

namespace stan::math::gpu::detail {

/** For a machine on which OpenCL finds no driver. */
inline constexpr const char* driver_advice = nvidia::driver_advice;

using nvidia::with_true_limits;

template <typename T>
void choose_backend(
    stream& on, const std::string& wanted,
    const std::shared_ptr<nvidia::cooperative_launcher>& launcher,
    std::unique_ptr<backend<T>>& for_one,
    std::unique_ptr<backend<T>>& for_batches) {
  const device& d = on.device();
  if (wanted != "portable" && nvidia::compute_capability(d.info) > 0) {
    auto kernels = std::make_unique<nvidia::backend<T>>(on, wanted, launcher);
    for_batches = std::make_unique<nvidia::batch_backend<T>>(d, *kernels);
    for_one = std::move(kernels);
  } else {
    for_one = std::make_unique<portable::backend<T>>(
        d, wanted == "portable" ? "STAN_OPENCL_KERNELS asks for it"
                                : "the device has no kernels of its own");
    for_batches = std::make_unique<portable::batch_backend<T>>(d);
  }
}

inline std::shared_ptr<backends> choose_backends(stream& on) {
  const std::string wanted =
      choice_setting("STAN_OPENCL_KERNELS",
                     {"portable", "tensor", "tensor80", "tensor90", "fma",
                      "fma70", "no_int8", "int8", "all_int8", "all_int8_80"});
  auto chosen = std::make_shared<backends>();
  const auto launcher = nvidia::make_launcher();
  choose_backend(on, wanted, launcher, chosen->for_float,
                 chosen->for_float_batches);
  choose_backend(on, wanted, launcher, chosen->for_double,
                 chosen->for_double_batches);
  return chosen;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_CHOOSE_HPP_
