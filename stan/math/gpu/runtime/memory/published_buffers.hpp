#ifndef STAN_MATH_GPU_RUNTIME_MEMORY_PUBLISHED_BUFFERS_HPP_
#define STAN_MATH_GPU_RUNTIME_MEMORY_PUBLISHED_BUFFERS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <map>
#include <memory>
#include <mutex>

#include "stan/math/gpu/runtime/opencl.hpp"

namespace stan::math::gpu::detail {

class allocation;

/**
 * The allocations whose buffers callers know. A buffer has one allocation
 * however it is reached, so all its views share a lifetime and an order of use.
 */
class published_buffers {
 public:
  /** Gives the live allocation of `buffer`, which is `memory` if it had none.
   */
  std::shared_ptr<allocation> insert(
      cl_mem buffer, const std::shared_ptr<allocation>& memory) {
    const std::lock_guard<std::mutex> lock(mutex_);
    std::weak_ptr<allocation>& known = by_buffer_[buffer];
    if (auto earlier = known.lock()) return earlier;
    known = memory;
    return memory;
  }

  /** Drops the entry, unless a live allocation has it. */
  void forget(cl_mem buffer) noexcept {
    const std::lock_guard<std::mutex> lock(mutex_);
    const auto found = by_buffer_.find(buffer);
    if (found != by_buffer_.end() && found->second.expired())
      by_buffer_.erase(found);
  }

 private:
  std::mutex mutex_;
  std::map<cl_mem, std::weak_ptr<allocation>> by_buffer_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_MEMORY_PUBLISHED_BUFFERS_HPP_
