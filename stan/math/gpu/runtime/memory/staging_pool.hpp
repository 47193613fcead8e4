#ifndef STAN_MATH_GPU_RUNTIME_MEMORY_STAGING_POOL_HPP_
#define STAN_MATH_GPU_RUNTIME_MEMORY_STAGING_POOL_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstddef>
#include <mutex>
#include <utility>
#include <vector>

#include "stan/math/gpu/runtime/opencl.hpp"

namespace stan::math::gpu::detail {

/** Page-locked host memory that a transfer passes through. */
struct staging_buffer {
  static constexpr std::size_t bytes = 2 << 20;

  cl::Buffer buffer;
  char* mapped = nullptr;
};

/**
 * A device's staging buffers that are not in use. They are slow to make, so
 * streams share them, and there are as many as have been needed at once.
 */
class staging_pool {
 public:
  /** One that is free, or else an empty one. */
  staging_buffer take() {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (free_.empty()) return {};
    staging_buffer last = std::move(free_.back());
    free_.pop_back();
    return last;
  }

  void give_back(staging_buffer used) {
    const std::lock_guard<std::mutex> lock(mutex_);
    free_.push_back(std::move(used));
  }

 private:
  std::mutex mutex_;
  std::vector<staging_buffer> free_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_MEMORY_STAGING_POOL_HPP_
