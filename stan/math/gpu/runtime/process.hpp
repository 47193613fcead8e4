// Guards against fork and exit, which OpenCL drivers do not survive unaided.
#ifndef STAN_MATH_GPU_RUNTIME_PROCESS_HPP_
#define STAN_MATH_GPU_RUNTIME_PROCESS_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#ifndef _WIN32
#include <pthread.h>
#endif

#include <array>

#include "stan/math/gpu/runtime/error.hpp"

namespace stan::math::gpu::detail {

/** Set only in a new child, while it has one thread. */
inline bool forked = false;

inline bool is_forked_child() { return forked; }

/** Call before each use of the driver. A child would hang in its parent's. */
STAN_MATH_GPU_SHARED inline void check_process() {
#ifndef _WIN32
  [[maybe_unused]] static const int watching =
      pthread_atfork(nullptr, nullptr, [] { forked = true; });
#endif
  if (is_forked_child()) {
    fail_opencl(
        CL_INVALID_OPERATION,
        "this process was forked after its parent had started OpenCL, "
        "and cannot use the device. Fork before the first use, or start "
        "a new process");
  }
}

/**
 * Makes this thread wait for `queue`, which must never be released, as it ends.
 * For the thread that calls exit(), that is before any static destructor, so
 * the driver is not taken apart while it still compiles or runs a kernel.
 */
STAN_MATH_GPU_SHARED inline void finish_at_exit(
    [[maybe_unused]] cl_command_queue queue) {
#ifndef _WIN32
  struct guard {
    std::array<cl_command_queue, 16> queues{};
    ~guard() {
      for (cl_command_queue used : queues) {
        if (used != nullptr && !is_forked_child()) clFinish(used);
      }
    }
  };
  thread_local guard at_exit;
  for (cl_command_queue& used : at_exit.queues) {
    if (used == nullptr) used = queue;
    if (used == queue) return;
  }
#endif
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_PROCESS_HPP_
