#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_COOPERATIVE_LAUNCH_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_COOPERATIVE_LAUNCH_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <array>
#include <cstddef>
#include <mutex>
#include <set>
#include <vector>

#include "stan/math/gpu/backend/nvidia/kernel.hpp"
#include "stan/math/gpu/expr/host_copy.hpp"
#include "stan/math/gpu/runtime/launch.hpp"
#include "stan/math/gpu/runtime/memory/access_order.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* roll_call_source =
#include "stan/math/gpu/backend/nvidia/roll_call.cl"
    ;  // NOLINT(whitespace/semicolon)

/**
 * Launches kernels whose groups must all be resident at once, from any streams.
 * A device has one, for both precisions.
 *
 * Two such launches could each get a part of the device, and wait for ever for
 * the rest. So the multiprocessors are counted out in a few partitions. A
 * launch takes one that is large enough, or else all, and its stream waits for
 * the stream that had them before. Together they never want more groups than
 * there are multiprocessors, and all other kernels end by themselves.
 */
class cooperative_launcher {
 public:
  /** Each group gets `packets` of warp.cl's packets to exchange values through.
   */
  explicit cooperative_launcher(index packets) : packets_(packets) {}

  /**
   * Launches at most a group for each multiprocessor. After `arguments` the
   * kernel gets the packets, the place of its first, and the first of `rounds`
   * flags that no packet has yet.
   * @throw unusable_kernel if this process may not fill the device with it, as
   * under a limit of NVIDIA's MPS
   */
  template <typename... Arguments>
  void launch(stream& on, kernel& k, index groups, cl_uint rounds,
              const Arguments&... arguments) {
    if (groups == 1)
      return detail::launch(on, k, 1, arguments..., cl_mem{}, 0, cl_uint{0});
    const index units = on.device().info.compute_units;
    const index share = units / partitions;
    const std::lock_guard<std::mutex> lock(mutex_);
    if (next_flag_ == 0 || next_flag_ + rounds < next_flag_) restart(on, units);
    if (resident_.count(&k) == 0) require_resident(on, k, units, arguments...);
    index first = 0;
    if (groups <= share) {
      first = take_one(on) * share;
    } else {
      take_all(on);
    }
    detail::launch(on, k, groups, arguments..., buffer_(),
                   narrow(first * packets_), next_flag_);
    next_flag_ += rounds;
  }

 private:
  static constexpr int partitions = 4;

  /** Holds the roll call of roll_call.cl. Other work on the device may delay a
   * group, so it has a few tries. */
  template <typename... Arguments>
  void require_resident(stream& on, kernel& k, index units,
                        const Arguments&... arguments) {
    constexpr int tries = 5, present = 1;
    const view<int> answers = allocate<int>(on, units, 1);
    take_all(on);
    for (int turn = 0; turn < tries; ++turn) {
      on.clear(answers.buffer(), units * sizeof(int));
      detail::launch(on, k, units, arguments..., answers.buffer(), -1,
                     cl_uint{0});
      if (download(on, answers) == std::vector<int>(units, present)) {
        resident_.insert(&k);
        return;
      }
    }
    throw unusable_kernel{text("the kernel ", k.name, " could not have all ",
                               units, " multiprocessors at once")};
  }

  /** The stream's last partition, or else the next in turn. */
  int take_one(stream& on) {
    int held = 0;
    int chosen = 0;
    for (int p = 0; p < partitions; ++p) {
      if (!users_[p].is_user(on.queue())) continue;
      ++held;
      chosen = p;
    }
    if (held == 0) chosen = turn_ = (turn_ + 1) % partitions;
    users_[chosen].write(on.queue());
    return chosen;
  }

  void take_all(stream& on) {
    for (access_order& user : users_) user.write(on.queue());
  }

  void restart(stream& on, index units) {
    const std::size_t bytes = units * packets_ * sizeof(cl_ulong2);
    if (buffer_() == nullptr) buffer_() = on.create_buffer(bytes);
    take_all(on);
    on.clear(buffer_(), bytes);
    next_flag_ = 1;
  }

  const index packets_;
  std::mutex mutex_;
  std::array<access_order, partitions> users_;
  std::set<const kernel*> resident_;  ///< those that passed their roll call
  int turn_ = 0;
  cl::Buffer buffer_;
  cl_uint next_flag_ = 0;
};

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_COOPERATIVE_LAUNCH_HPP_
