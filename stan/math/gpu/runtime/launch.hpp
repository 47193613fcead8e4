// The one function that launches kernels.
#ifndef STAN_MATH_GPU_RUNTIME_LAUNCH_HPP_
#define STAN_MATH_GPU_RUNTIME_LAUNCH_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <type_traits>
#include <utility>

#include "stan/math/gpu/runtime/device.hpp"

namespace stan::math::gpu::detail {

inline constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) {
  return (a + b - 1) / b;
}
inline constexpr std::int64_t round_up(std::int64_t a, std::int64_t b) {
  return ceil_div(a, b) * b;
}

/** Sets a kernel's arguments one after another. */
class argument_list {
 public:
  explicit argument_list(cl_kernel target) : target_(target) {}

  /** Adds a buffer, a number, or a struct with a twin in the kernel. */
  template <typename Value>
  void add(const Value& value) {
    static_assert(std::is_trivially_copyable_v<Value> &&
                      !std::is_same_v<Value, bool> &&
                      !std::is_same_v<Value, std::int64_t>,
                  "kernels take int for flags and sizes");
    // NOLINTNEXTLINE: the size of a cl_mem is meant, though it is a pointer
    check(clSetKernelArg(target_, next_++, sizeof(Value), &value),
          "clSetKernelArg");
  }

 private:
  cl_kernel target_;
  cl_uint next_ = 0;
};

/** Types that stand for several arguments overload this. */
template <typename Value>
void add_argument(argument_list* list, const Value& value) {
  list->add(value);
}

/** Enqueues `groups` work-groups of a kernel; none is no launch. */
template <typename... Arguments>
void launch(device* on, kernel* what, std::int64_t groups,
            const Arguments&... arguments) {
  if (groups == 0) return;
  const auto local = static_cast<std::size_t>(what->group);
  const std::size_t global = local * static_cast<std::size_t>(groups);
  cl::Event event;
  on->note_launch();
  {
    const std::lock_guard<std::mutex> lock(what->arguments);
    argument_list list(what->handle());
    (add_argument(&list, arguments), ...);
    on->call("clEnqueueNDRangeKernel", [&] {
      return clEnqueueNDRangeKernel(on->queue(), what->handle(), 1, nullptr,
                                    &global, &local, 0, nullptr,
                                    on->profiling ? &event() : nullptr);
    });
  }
  if (on->profiling) on->times.record(what->name, std::move(event));
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_LAUNCH_HPP_
