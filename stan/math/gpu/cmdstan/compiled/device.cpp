// Opens the device for a Stan program, and chooses what goes there.
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <atomic>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <utility>
#include <vector>

#include "stan/math/gpu/ad/tape.hpp"
#include "stan/math/gpu/cmdstan/compiled/bridge.hpp"
#include "stan/math/gpu/matrix/context/opencl_context_handle.hpp"
#include "stan/math/gpu/matrix/context/stream_gpu.hpp"

namespace stan::math::gpu::detail::resident {

namespace {

/**
 * With Stan's own OpenCL backend on, CmdStan's `opencl platform= device=`
 * arguments have chosen Stan's device. This takes the same one, unless that is
 * still the default.
 */
void follow_stans_device() {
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

void print_profile(const std::vector<kernel_time>& kernels) {
  const device_counters c = counters.read();
  std::cerr << "stan-math-gpu: " << c.launches << " launches, " << c.waits
            << " waits, " << c.bytes_to_device << " bytes to the device, "
            << c.bytes_to_host << " bytes to the host\n";
  for (const kernel_time& k : kernels) {
    std::cerr << "  " << k.name << ": " << k.launches << " launches, "
              << k.milliseconds << " ms\n";
  }
}

std::atomic<bool> device_is_open_for_stan{false};

/** The first call opens the device, and names it. */
void open_device_for_stan() {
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

/** Stan's own stack. Its arena runs no destructors, but it deletes the objects
 * that are registered this way. */
class stans_tape : public ad::tape {
 public:
  void record(std::function<void()> back) override {
    stan::math::reverse_pass_callback([kept = stan::math::make_chainable_ptr(
                                           std::move(back))] { (*kept)(); });
  }
  bool wants_numbers() const override { return true; }
  void note_operation() override { charge_step(); }
};

bool device_is_a_cpu() { return current_device().kind == device_class::cpu; }

}  // namespace

STAN_MATH_GPU_SHARED void print_profile_at_exit() {
  [[maybe_unused]] static const bool arranged =
      switch_setting("STAN_OPENCL_PROFILE") &&
      std::atexit([] {
        if (!device_is_open_for_stan.load()) print_profile({});
      }) == 0;
}

STAN_MATH_GPU_SHARED void use_device() {
  open_device_for_stan();
  thread_local const stream_gpu mine;
  thread_local const stream_gpu::scope use(mine);
  thread_local stans_tape tape;
  if (ad::tape::current() == nullptr) ad::tape::current() = &tape;
  balance::get().used_device = true;
}

STAN_MATH_GPU_SHARED void charge_step(double time) {
  use_device();
  balance::get().time_saved -=
      time +
      (device_is_a_cpu() ? time_of::a_step_on_a_cpu : time_of::a_step_on_a_gpu);
}

STAN_MATH_GPU_SHARED bool goes_to_device(const estimate& e) {
  const bool must = e.has_operand_on_device || threshold::get().is_users;
  double saved = e.autodiff + e.arithmetic;
  const double start =
      balance::get().is_one_off ? time_of::starting_the_device : 0;
  const double cost = start + e.transfers + e.steps * time_of::a_step_on_a_gpu;
  if (!must && saved <= cost) return false;
  use_device();
  if (device_is_a_cpu()) {
    saved /= 2;
    const bool is_small = e.entries < threshold::measured_for_a_cpu *
                                          threshold::measured_for_a_cpu;
    // A CPU's driver takes up to three times as long over a row as Stan, and
    // chains share the cores.
    const bool lacks_cores =
        e.is_on_rows && current_device().info.compute_units < 8;
    if (!must && (is_small || lacks_cores || saved <= e.transfers))
      return false;
  } else {
    const auto order = static_cast<index>(std::sqrt(e.entries));
    saved -= e.arithmetic / time_of::a_flop /
             backend_of<double>(current_stream())
                 .gflops(current_device().info, order);
    if (!must && saved <= cost) return false;
  }
  balance::get().time_saved += saved;
  if (balance::get().is_one_off) run_report::get().note_transformed_data();
  return true;
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
