#ifndef STAN_MATH_GPU_CMDSTAN_STAN_OPERATION_HPP_
#define STAN_MATH_GPU_CMDSTAN_STAN_OPERATION_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <iostream>

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#include "stan/math/gpu/matrix/context/current_stream.hpp"
#include "stan/math/gpu/matrix/context/opencl_context_handle.hpp"

#ifdef STAN_MATH_GPU_BESIDE_STAN
namespace stan::math::gpu::detail {

/**
 * With Stan's own OpenCL backend on, CmdStan's `opencl platform= device=`
 * arguments have chosen Stan's device. This takes the same one, unless that is
 * still the default.
 */
inline void follow_stans_device() {
#if defined(STAN_OPENCL) && defined(STAN_MATH_OPENCL_OPENCL_CONTEXT_HPP)
  cl_device_id stans = stan::math::opencl_context.device().front()();
  for (const platform_info& platform : query_platforms()) {
    for (const device_info& d : platform.devices) {
      if (d.handle != stans || (d.platform_id == OPENCL_PLATFORM_ID &&
                                d.device_id == OPENCL_DEVICE_ID))
        continue;
      device_registry::select(
          {{"CmdStan's opencl argument", text(d.platform_id)},
           {"CmdStan's opencl argument", text(d.device_id)}});
    }
  }
#endif
}

/** Starts a function of a Stan program. The first opens the device, and names
 * it. */
class stan_operation : public operation {
 public:
  explicit stan_operation(const char* name) : operation(name) {
    [[maybe_unused]] static const bool named = [] {
      follow_stans_device();
      std::cerr << "stan-math-gpu: " + gpu::opencl_context.description() + "\n";
      return true;
    }();
  }
};

}  // namespace stan::math::gpu::detail
#endif

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_CMDSTAN_STAN_OPERATION_HPP_
