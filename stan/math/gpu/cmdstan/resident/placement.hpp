// Where work runs: the threshold, and the estimates behind it.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_PLACEMENT_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_PLACEMENT_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <cstdlib>
#include <stdexcept>
#include <string>

#include "stan/math/gpu/cmdstan/run_report.hpp"
#include "stan/math/gpu/support/environment.hpp"
#include "stan/math/gpu/support/integers.hpp"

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
inline constexpr double a_traced_operation = 10;
inline constexpr double a_pass_on_a_gpu = 0.05;  ///< for each entry
inline constexpr double a_kernels_step =
    10;  ///< which a row takes one after another
inline constexpr double a_queued_launch = 8e3;
inline constexpr double a_step_on_a_gpu = 25e3;
inline constexpr double a_step_on_a_cpu = 150e3;
inline constexpr double starting_the_device =
    1e9;  ///< and building a few kernels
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
  bool is_one_off = false;  ///< as transformed data are

  static balance& get() {
    thread_local balance mine;
    return mine;
  }
};

/** Whether a statement of the transformed data is to run in its device version.
 */
inline bool tries_device_once() {
  balance::get() = {};
  balance::get().is_one_off = true;
  return !run_report::get().is_off();
}

/** The device has met something that it leaves to Stan. */
inline void leave_to_stan(site& at) {
  mark(at, fate::repeated);
  balance::get().was_repeated = true;
}

/** Opens the device, and gives this thread, and so its chain, a stream and a
 * tape. */
void use_device();

/** Counts a launch or a transfer, and `time` more, against the device. */
void charge_step(double time = 0);

/** For a run that never opens the device, and so has no kernels to list. */
void print_profile_at_exit();

/** What an operation on a large matrix would take. */
struct estimate {
  index entries = 0;      ///< of the largest matrix
  double autodiff = 0;    ///< on the host, for the entries' variables
  double arithmetic = 0;  ///< on the host
  double transfers = 0;   ///< to run it on the device
  int steps = 2;          ///< there
  bool has_operand_on_device = false;
  bool is_on_rows = false;  ///< traced work whose results go to the host
};

/** Whether the operation goes to the device, which is then open. */
bool goes_to_device(const estimate& e);

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_PLACEMENT_HPP_
