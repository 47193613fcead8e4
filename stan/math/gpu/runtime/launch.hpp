// The one function that launches kernels.
#ifndef STAN_MATH_GPU_RUNTIME_LAUNCH_HPP_
#define STAN_MATH_GPU_RUNTIME_LAUNCH_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <type_traits>

#include "stan/math/gpu/runtime/device.hpp"

namespace stan::math::gpu::detail {

inline constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) {
  return (a + b - 1) / b;
}
inline constexpr std::int64_t round_up(std::int64_t a, std::int64_t b) {
  return ceil_div(a, b) * b;
}

/** One launch of a kernel, which is its own until then. */
class launch_in_progress {
 public:
  STAN_MATH_GPU_SHARED launch_in_progress(device* on, kernel* what)
      : on_(on), kernel_(what), lock_(what->arguments) {}

  /** Adds an argument: a buffer, a number, or a struct with a twin in the
   * kernel. */
  template <typename Value>
  void add(const Value& value) {
    static_assert(std::is_trivially_copyable_v<Value> &&
                      !std::is_same_v<Value, bool> &&
                      !std::is_same_v<Value, std::int64_t>,
                  "kernels take int for flags and sizes");
    // NOLINTNEXTLINE: the size of a cl_mem is meant, though it is a pointer
    add_bytes(&value, sizeof(Value));
  }

  STAN_MATH_GPU_SHARED void enqueue(std::int64_t groups) {
    const auto local = static_cast<std::size_t>(kernel_->group);
    const std::size_t global = local * static_cast<std::size_t>(groups);
    cl_event event = nullptr;
    on_->note_launch();
    on_->call("clEnqueueNDRangeKernel", [&] {
      return clEnqueueNDRangeKernel(on_->queue(), kernel_->handle(), 1, nullptr,
                                    &global, &local, 0, nullptr,
                                    on_->profiling ? &event : nullptr);
    });
    if (on_->profiling) on_->times.record(kernel_->name, event);
  }

 private:
  STAN_MATH_GPU_SHARED void add_bytes(const void* value, std::size_t bytes) {
    check(clSetKernelArg(kernel_->handle(), next_++, bytes, value),
          "clSetKernelArg");
  }

  device* on_;
  kernel* kernel_;
  std::lock_guard<std::mutex> lock_;
  cl_uint next_ = 0;
};

/** Types that stand for several arguments overload this. */
template <typename Value>
void add_argument(launch_in_progress* list, const Value& value) {
  list->add(value);
}

/** Enqueues `groups` work-groups of a kernel; none is no launch. */
template <typename... Arguments>
void launch(device* on, kernel* what, std::int64_t groups,
            const Arguments&... arguments) {
  if (groups == 0) return;
  launch_in_progress next(on, what);
  (add_argument(&next, arguments), ...);
  next.enqueue(groups);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_LAUNCH_HPP_
