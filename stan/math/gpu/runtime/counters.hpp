#ifndef STAN_MATH_GPU_RUNTIME_COUNTERS_HPP_
#define STAN_MATH_GPU_RUNTIME_COUNTERS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <atomic>
#include <cstdint>

namespace stan::math::gpu {

/** What the library has asked of its devices, over all threads and streams. */
struct device_counters {
  std::int64_t launches = 0;         ///< of kernels
  std::int64_t waits = 0;            ///< for a transfer or for a queue
  std::int64_t bytes_to_device = 0;  ///< uploaded
  std::int64_t bytes_to_host = 0;    ///< downloaded
  std::int64_t builds = 0;           ///< of programs from source
};

namespace detail {

struct running_counters {
  std::atomic<std::int64_t> launches{0};
  std::atomic<std::int64_t> waits{0};
  std::atomic<std::int64_t> bytes_to_device{0};
  std::atomic<std::int64_t> bytes_to_host{0};
  std::atomic<std::int64_t> builds{0};

  device_counters read() const {
    return {launches, waits, bytes_to_device, bytes_to_host, builds};
  }
};

inline running_counters counters;

}  // namespace detail

}  // namespace stan::math::gpu

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_COUNTERS_HPP_
