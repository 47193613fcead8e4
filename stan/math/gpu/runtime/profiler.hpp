#ifndef STAN_MATH_GPU_RUNTIME_PROFILER_HPP_
#define STAN_MATH_GPU_RUNTIME_PROFILER_HPP_

#include "stan/math/gpu/runtime/config.hpp"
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

namespace stan::math::gpu::detail {

/** The device time of all launches of one kernel. */
struct kernel_time {
  std::string name;
  std::int64_t launches = 0;
  double milliseconds = 0;
};

/** Adds up kernel times from OpenCL events. */
class profiler {
 public:
  STAN_MATH_GPU_RARE void record(const std::string& name, cl::Event event) {
    const std::lock_guard<std::mutex> lock(mutex_);
    pending_.emplace_back(name, std::move(event));
    if (pending_.size() >= most_events) settle();
  }

  /** The times since the last call, the longest first. */
  std::vector<kernel_time> take() {
    const std::lock_guard<std::mutex> lock(mutex_);
    settle();
    std::vector<kernel_time> times;
    for (const auto& entry : std::exchange(totals_, {}))
      times.push_back(entry.second);
    std::sort(times.begin(), times.end(), [](const auto& a, const auto& b) {
      return a.milliseconds > b.milliseconds;
    });
    return times;
  }

 private:
  static constexpr std::size_t most_events = 4096;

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
      total.name = name;
      total.launches += 1;
      total.milliseconds +=
          1e-6 *
          static_cast<double>(nanoseconds(event(), CL_PROFILING_COMMAND_END) -
                              nanoseconds(event(), CL_PROFILING_COMMAND_START));
    }
  }

  std::mutex mutex_;
  std::vector<std::pair<std::string, cl::Event>> pending_;
  std::map<std::string, kernel_time> totals_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_PROFILER_HPP_
