#ifndef STAN_MATH_GPU_CMDSTAN_STAN_OPERATION_HPP_
#define STAN_MATH_GPU_CMDSTAN_STAN_OPERATION_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <atomic>
#include <cstdlib>
#include <iostream>
#include <vector>

#include "stan/math/gpu/cmdstan/run_report.hpp"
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

inline void print_profile(const std::vector<kernel_time>& kernels) {
  const device_counters c = counters.read();
  std::cerr << "stan-math-gpu: " << c.launches << " launches, " << c.waits
            << " waits, " << c.bytes_to_device << " bytes to the device, "
            << c.bytes_to_host << " bytes to the host\n";
  for (const kernel_time& k : kernels) {
    std::cerr << "  " << k.name << ": " << k.launches << " launches, "
              << k.milliseconds << " ms\n";
  }
}

inline std::atomic<bool> device_is_open_for_stan{false};

/** For a run that never opens the device, and so has no kernels to list. */
inline void print_profile_at_exit() {
  [[maybe_unused]] static const bool arranged =
      switch_setting("STAN_OPENCL_PROFILE") &&
      std::atexit([] {
        if (!device_is_open_for_stan.load()) print_profile({});
      }) == 0;
}

/** The first call opens the device, and names it. */
inline void open_device_for_stan() {
  [[maybe_unused]] static const bool opened = [] {
    caller_needs_fp64 = true;
    follow_stans_device();
    std::cerr << "stan-math-gpu: " + gpu::opencl_context.description() + "\n";
    run_report::get().name_device(current_device().info.name);
    // This comes after the driver's own handlers, and so runs before them.
    if (switch_setting("STAN_OPENCL_PROFILE"))
      std::atexit([] { print_profile(gpu::opencl_context.profile()); });
    return device_is_open_for_stan = true;
  }();
}

/** Starts a function of a Stan program. */
class stan_operation : public operation {
 public:
  explicit stan_operation(const char* name) : operation(name) {
    open_device_for_stan();
    run_report::get().note_function(name);
  }
};

}  // namespace stan::math::gpu::detail
#endif

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_CMDSTAN_STAN_OPERATION_HPP_
