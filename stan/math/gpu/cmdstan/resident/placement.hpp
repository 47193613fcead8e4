// Where work runs: the threshold, and the estimates behind it.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_PLACEMENT_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_PLACEMENT_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <cstdlib>
#include <stdexcept>
#include <string>

#include "stan/math/gpu/cmdstan/stan_operation.hpp"
#include "stan/math/gpu/matrix/context/stream_gpu.hpp"
#include "stan/math/gpu/support/environment.hpp"

namespace stan::math::gpu::detail::resident {

/** The order from which a matrix may go to the device. */
struct threshold {
  static constexpr index measured = 128;
  static constexpr index measured_for_a_cpu = 384;  ///< as the OpenCL device

  index order = measured;
  bool is_users = false;  ///< then size alone decides

  static const threshold& get() {
    static const threshold setting = read();
    return setting;
  }

 private:
  static threshold read() {
    const std::string value = environment("STAN_MATH_GPU_THRESHOLD");
    if (value.empty()) return {};
    if (const auto order = parse_natural(value)) return {*order, true};
    throw std::runtime_error("STAN_MATH_GPU_THRESHOLD is \"" + value +
                             "\", but must be a matrix order, from 0");
  }
};

/** Whether a matrix has as many entries as a square one at the threshold. */
inline bool is_large(index rows, index cols) {
  const auto order = static_cast<double>(threshold::get().order);
  return rows * cols > 0 && static_cast<double>(rows * cols) >= order * order;
}

/** Rough times in nanoseconds, with the reverse pass. */
namespace time_of {
inline constexpr double making_a_var = 10;
inline constexpr double reading_a_var = 4;
inline constexpr double moving_a_var = 20;
inline constexpr double moving_a_double = 1.5;
inline constexpr double reaching_an_entry = 2;  ///< more than Stan takes
inline constexpr double declining_a_call = 200;
inline constexpr double a_flop = 0.1;
inline constexpr double a_step_on_a_gpu = 25e3;
inline constexpr double a_step_on_a_cpu = 150e3;
}  // namespace time_of

inline double time_to_move(index entries, bool is_var) {
  return static_cast<double>(entries) *
         (is_var ? time_of::moving_a_var : time_of::moving_a_double);
}

/** What the device has gained over the host in this thread's evaluation. */
struct balance {
  bool used_device = false;
  bool was_repeated = false;  ///< in some part, by the host
  double time_saved = 0;

  static balance& get() {
    thread_local balance mine;
    return mine;
  }
};

/** The device has met something that it leaves to Stan. */
inline void leave_to_stan(site& at) {
  mark(at, fate::repeated);
  balance::get().was_repeated = true;
}

/** Opens the device, and gives this thread, and so its chain, a stream. */
inline void use_device() {
  open_device_for_stan();
  thread_local const stream_gpu mine;
  thread_local const stream_gpu::scope use(mine);
  balance::get().used_device = true;
}

inline bool device_is_a_cpu() {
  return current_device().kind == device_class::cpu;
}

/** Counts a launch or a transfer, and `time` more, against the device. */
inline void charge_step(double time = 0) {
  use_device();
  balance::get().time_saved -=
      time +
      (device_is_a_cpu() ? time_of::a_step_on_a_cpu : time_of::a_step_on_a_gpu);
}

/** What an operation on a large matrix would take. */
struct estimate {
  index entries = 0;      ///< of the largest matrix
  double autodiff = 0;    ///< on the host, for the entries' variables
  double arithmetic = 0;  ///< on the host
  double transfers = 0;   ///< to run it on the device
  int steps = 2;          ///< there
  bool has_operand_on_device = false;
};

/** Whether the operation goes to the device, which is then open. */
inline bool goes_to_device(const estimate& e) {
  const bool must = e.has_operand_on_device || threshold::get().is_users;
  double saved = e.autodiff + e.arithmetic;
  if (!must && saved <= e.transfers + e.steps * time_of::a_step_on_a_gpu)
    return false;
  use_device();
  if (device_is_a_cpu()) {
    saved /= 2;
    const bool is_small = e.entries < threshold::measured_for_a_cpu *
                                          threshold::measured_for_a_cpu;
    if (!must && (is_small || saved <= e.transfers)) return false;
  }
  balance::get().time_saved += saved;
  return true;
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_PLACEMENT_HPP_
