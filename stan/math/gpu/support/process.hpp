// Whether this process is the child of a fork, or is ending.
#ifndef STAN_MATH_GPU_SUPPORT_PROCESS_HPP_
#define STAN_MATH_GPU_SUPPORT_PROCESS_HPP_

#ifndef _WIN32
#include <pthread.h>
#endif

#include <atomic>
#include <cstdlib>

namespace stan::math::gpu::detail {

/** Set only in a new child, while it has one thread. */
inline bool forked = false;

/** From the first call on, a child knows that it is one. */
inline void watch_for_fork() {
#ifndef _WIN32
  [[maybe_unused]] static const int watching =
      pthread_atfork(nullptr, nullptr, [] { forked = true; });
#endif
}

inline bool is_forked_child() { return forked; }

inline std::atomic<bool> exiting{false};

/** Sets `exiting` before any static object that exists now is destroyed. */
inline void watch_for_exit() {
  std::atexit([] { exiting = true; });
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_SUPPORT_PROCESS_HPP_
