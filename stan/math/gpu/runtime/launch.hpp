// The one function that launches kernels.
#ifndef STAN_MATH_GPU_RUNTIME_LAUNCH_HPP_
#define STAN_MATH_GPU_RUNTIME_LAUNCH_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstddef>
#include <mutex>
#include <type_traits>
#include <utility>

#include "stan/math/gpu/runtime/stream.hpp"
#include "stan/math/gpu/support/integers.hpp"

namespace stan::math::gpu::detail {

/** A size or a count as a kernel's int. All narrowing to 32 bits is done here.
 */
inline cl_int narrow(index value) {
  const auto narrowed = static_cast<cl_int>(value);
  if (narrowed != value) {
    fail_opencl(CL_INVALID_VALUE,
                "the problem is too large: a kernel cannot count to ", value);
  }
  return narrowed;
}

/** Sets the arguments of a kernel in order, and keeps other threads from it. */
class argument_list {
 public:
  explicit argument_list(kernel& of) : kernel_(of), lock_(of.arguments) {}

  /** Adds a buffer, a number, or a struct with a twin in the kernel. */
  template <typename Value>
  void add(const Value& value) {
    static_assert(std::is_trivially_copyable_v<Value> &&
                      !std::is_same_v<Value, bool> &&
                      !std::is_same_v<Value, index>,
                  "kernels take int for flags and sizes");
    // NOLINTNEXTLINE: a cl_mem is a pointer
    check(clSetKernelArg(kernel_.handle(), next_++, sizeof(Value), &value),
          "clSetKernelArg");
  }

 private:
  kernel& kernel_;
  std::lock_guard<std::mutex> lock_;
  cl_uint next_ = 0;
};

/** Types that stand for several arguments overload this. */
template <typename Value>
void add_argument(argument_list& list, const Value& value) {
  list.add(value);
}

inline void enqueue(stream& on, kernel& what, index groups) {
  const auto local = static_cast<std::size_t>(what.group);
  const std::size_t global = local * static_cast<std::size_t>(narrow(groups));
  cl::Event event;
  on.call("clEnqueueNDRangeKernel", [&] {
    return clEnqueueNDRangeKernel(on.handle(), what.handle(), 1, nullptr,
                                  &global, &local, 0, nullptr,
                                  on.is_profiled() ? &event() : nullptr);
  });
  ++counters.launches;
  what.has_launched = true;
  if (on.is_profiled()) on.device().times.record(what.name, std::move(event));
}

/** Enqueues `groups` work-groups of a kernel; none is no launch. */
template <typename... Arguments>
void launch(stream& on, kernel& what, index groups,
            const Arguments&... arguments) {
  if (groups == 0) return;
  on.note_launch();
  argument_list list(what);
  (add_argument(list, arguments), ...);
  enqueue(on, what, groups);
}

/** The kernel for a spec, which is compiled on first use. */
inline kernel& kernel_for(stream& on, const kernel_spec& spec) {
  return on.device().programs.find(spec);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_LAUNCH_HPP_
