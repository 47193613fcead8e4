#ifndef STAN_MATH_GPU_RUNTIME_MEMORY_POOL_HPP_
#define STAN_MATH_GPU_RUNTIME_MEMORY_POOL_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <utility>
#include <vector>

#include "stan/math/gpu/runtime/error.hpp"

namespace stan::math::gpu::detail {

/** Bytes of device memory that the library holds on one device. */
struct memory_usage {
  std::size_t in_use = 0;      ///< by matrices and by calls under way
  std::size_t pooled = 0;      ///< free, and kept for reuse
  std::size_t peak = 0;        ///< the most in use since release_memory()
  std::size_t pool_limit = 0;  ///< the most that is kept for reuse
};

/**
 * Keeps freed buffers for reuse. A buffer can be handed out again while work on
 * it is still queued, because all work goes through one in-order queue.
 */
class memory_pool {
 public:
  struct block {
    cl::Buffer buffer;
    std::size_t bytes = 0;
  };

  explicit memory_pool(std::size_t limit) {
    usage_.pool_limit = limit;
    free_.reserve(most_blocks + 1);  // so that giving back cannot throw
  }

  /** Rounds up by at most 1/64, so that like sizes share blocks. */
  static std::size_t size_class(std::size_t bytes) {
    std::size_t step = 256;
    while (step * 128 <= bytes) step *= 2;
    return (bytes + step - 1) / step * step;
  }

  /** A free block of `bytes`, or else one whose buffer is `create()`. */
  template <typename Create>
  block take(std::size_t bytes, Create create) {
    std::unique_lock<std::mutex> lock(mutex_);
    const auto found =
        std::find_if(free_.rbegin(), free_.rend(),
                     [&](const block& b) { return b.bytes == bytes; });
    block taken{{}, bytes};
    if (found != free_.rend()) {
      taken = std::move(*found);
      free_.erase(found.base() - 1);
      usage_.pooled -= bytes;
    } else {
      lock.unlock();
      taken.buffer = create();
      lock.lock();
    }
    usage_.in_use += bytes;
    usage_.peak = (std::max)(usage_.peak, usage_.in_use);
    return taken;
  }

  void give_back(block freed) noexcept {
    const std::lock_guard<std::mutex> lock(mutex_);
    usage_.in_use -= freed.bytes;
    if (freed.bytes > usage_.pool_limit) return drop(&freed);
    usage_.pooled += freed.bytes;
    free_.push_back(std::move(freed));
    trim(usage_.pool_limit);
  }

  /** Returns all free blocks to the driver. */
  void release() {
    const std::lock_guard<std::mutex> lock(mutex_);
    trim(0);
    usage_.peak = usage_.in_use;
  }

  void set_limit(std::size_t bytes) {
    const std::lock_guard<std::mutex> lock(mutex_);
    usage_.pool_limit = bytes;
    trim(bytes);
  }

  memory_usage usage() const {
    const std::lock_guard<std::mutex> lock(mutex_);
    return usage_;
  }

 private:
  static constexpr std::size_t most_blocks = 256;

  /** A failed release is ignored: nothing more could be done about it. */
  static void drop(block* b) noexcept {
    clReleaseMemObject(std::exchange(b->buffer(), nullptr));
  }

  /** Drops the blocks that have been free the longest. */
  void trim(std::size_t bytes) noexcept {
    while (usage_.pooled > bytes || free_.size() > most_blocks) {
      usage_.pooled -= free_.front().bytes;
      drop(&free_.front());
      free_.erase(free_.begin());
    }
  }

  mutable std::mutex mutex_;
  std::vector<block> free_;
  memory_usage usage_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_MEMORY_POOL_HPP_
