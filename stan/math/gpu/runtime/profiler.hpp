#ifndef STAN_MATH_GPU_RUNTIME_PROFILER_HPP_
#define STAN_MATH_GPU_RUNTIME_PROFILER_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/runtime/error.hpp"

namespace stan::math::gpu {

/** The device time of all launches of one kernel. */
struct kernel_time {
  std::string name;           ///< of the kernel
  std::int64_t launches = 0;  ///< their number
  double milliseconds = 0;    ///< their total
};

namespace detail {

/** Adds up kernel times from OpenCL events. */
class profiler {
 public:
  void record(const char* name, cl::Event launch) {
    constexpr std::size_t most_pending = 1024;
    const std::lock_guard<std::mutex> lock(mutex_);
    pending_.emplace_back(name, std::move(launch));
    if (pending_.size() >= most_pending) settle();
  }

  /** The times since the last call, the longest first. */
  std::vector<kernel_time> take() {
    const std::lock_guard<std::mutex> lock(mutex_);
    settle();
    std::vector<kernel_time> times;
    for (const auto& [name, total] : std::exchange(totals_, {}))
      times.push_back({name, total.launches, total.milliseconds});
    std::sort(times.begin(), times.end(), [](const auto& a, const auto& b) {
      return a.milliseconds > b.milliseconds;
    });
    return times;
  }

 private:
  static cl_ulong nanoseconds(cl_event event, cl_profiling_info moment) {
    cl_ulong time = 0;
    check(clGetEventProfilingInfo(event, moment, sizeof(time), &time, nullptr),
          "clGetEventProfilingInfo");
    return time;
  }

  void settle() {
    for (const auto& [name, event] : std::exchange(pending_, {})) {
      check(clWaitForEvents(1, &event()), "clWaitForEvents");
      kernel_time& total = totals_[name];
      total.launches += 1;
      total.milliseconds +=
          1e-6 *
          static_cast<double>(nanoseconds(event(), CL_PROFILING_COMMAND_END) -
                              nanoseconds(event(), CL_PROFILING_COMMAND_START));
    }
  }

  std::mutex mutex_;
  std::vector<std::pair<const char*, cl::Event>> pending_;
  std::map<std::string, kernel_time> totals_;
};

}  // namespace detail

}  // namespace stan::math::gpu

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_PROFILER_HPP_
