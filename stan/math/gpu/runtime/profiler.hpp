#ifndef STAN_MATH_GPU_RUNTIME_PROFILER_HPP_
#define STAN_MATH_GPU_RUNTIME_PROFILER_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/runtime/error.hpp"
#include "stan/math/gpu/runtime/registry.hpp"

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
  /** Takes over the event of a launch. */
  STAN_MATH_GPU_RARE void record(const char* name, cl_event event) {
    const std::lock_guard<std::mutex> lock(mutex_);
    pending_[count_++] = {name, event};
    if (count_ == pending_.size()) settle();
  }

  /** The times since the last call, the longest first. */
  std::vector<kernel_time> take() {
    const std::lock_guard<std::mutex> lock(mutex_);
    settle();
    std::vector<kernel_time> times;
    totals_.for_each([&](const std::string& name, kernel_time& total) {
      total.name = name;
      if (total.launches > 0) times.push_back(std::exchange(total, {}));
    });
    std::sort(times.begin(), times.end(), [](const auto& a, const auto& b) {
      return a.milliseconds > b.milliseconds;
    });
    return times;
  }

 private:
  struct timed_launch {
    const char* name;
    cl_event event;
  };

  static cl_ulong nanoseconds(cl_event event, cl_profiling_info moment) {
    cl_ulong time = 0;
    check(clGetEventProfilingInfo(event, moment, sizeof(time), &time, nullptr),
          "clGetEventProfilingInfo");
    return time;
  }

  void settle() {
    while (count_ > 0) {
      const timed_launch& last = pending_[--count_];
      const cl::Event event(last.event);
      check(clWaitForEvents(1, &event()), "clWaitForEvents");
      kernel_time& total = totals_[last.name];
      total.launches += 1;
      total.milliseconds +=
          1e-6 *
          static_cast<double>(nanoseconds(event(), CL_PROFILING_COMMAND_END) -
                              nanoseconds(event(), CL_PROFILING_COMMAND_START));
    }
  }

  std::mutex mutex_;
  std::array<timed_launch, 1024> pending_{};
  std::size_t count_ = 0;
  registry<kernel_time> totals_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_PROFILER_HPP_
