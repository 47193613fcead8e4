#ifndef STAN_MATH_GPU_RUNTIME_MEMORY_MEMORY_POOL_HPP_
#define STAN_MATH_GPU_RUNTIME_MEMORY_MEMORY_POOL_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <mutex>
#include <utility>
#include <vector>

#include "stan/math/gpu/runtime/memory/access_order.hpp"

namespace stan::math::gpu {

/** Bytes of device memory that the library holds on one device. */
struct memory_usage {
  std::size_t in_use = 0;      ///< by matrices and by calls under way
  std::size_t pooled = 0;      ///< free, and kept for reuse
  std::size_t peak = 0;        ///< the most in use since release_memory()
  std::size_t pool_limit = 0;  ///< the most that is kept for reuse
};

namespace detail {

/** A buffer, with the queues that may still have work on it. */
struct memory_block {
  cl_mem buffer = nullptr;
  std::size_t bytes = 0;
  access_order order;
};

/**
 * Keeps freed buffers for reuse. A queue gets back only those that it has used
 * itself, or that are idle, so that independent streams stay independent.
 * A failed release is ignored: nothing more could be done about it.
 */
class memory_pool {
 public:
  explicit memory_pool(std::size_t limit) {
    usage_.pool_limit = limit;
    free_.reserve(most_blocks + 1);
  }
  ~memory_pool() { trim(0); }
  memory_pool(const memory_pool&) = delete;
  memory_pool& operator=(const memory_pool&) = delete;

  /** Rounds up by at most 1/64, so that like sizes share blocks. */
  static std::size_t size_class(std::size_t bytes) {
    std::size_t step = 256;
    while (step * 128 <= bytes) step *= 2;
    return (bytes + step - 1) / step * step;
  }

  /** A free block of `bytes`, or else one with the buffer from `create()`. */
  template <typename Create>
  memory_block take(std::size_t bytes, const queue_ptr& user, Create create) {
    std::unique_lock<std::mutex> lock(mutex_);
    const auto found =
        std::find_if(free_.rbegin(), free_.rend(), [&](const memory_block& b) {
          return b.bytes == bytes &&
                 (b.order.is_user(user) || b.order.is_idle());
        });
    memory_block block;
    if (found != free_.rend()) {
      block = remove(found.base() - 1);
    } else {
      lock.unlock();
      block = {create(), bytes, {}};
      lock.lock();
    }
    usage_.in_use += bytes;
    usage_.peak = (std::max)(usage_.peak, usage_.in_use);
    return block;
  }

  void give_back(memory_block block) noexcept {
    const std::lock_guard<std::mutex> lock(mutex_);
    usage_.in_use -= block.bytes;
    if (block.bytes > usage_.pool_limit) return drop(block);
    usage_.pooled += block.bytes;
    free_.push_back(std::move(block));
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

  /** All that has gone back to the driver so far. */
  std::size_t bytes_released() const { return released_; }

 private:
  static constexpr std::size_t most_blocks = 256;

  memory_block remove(std::vector<memory_block>::iterator place) noexcept {
    memory_block block = std::move(*place);
    free_.erase(place);
    usage_.pooled -= block.bytes;
    return block;
  }

  void drop(const memory_block& block) noexcept {
    clReleaseMemObject(block.buffer);
    released_ += block.bytes;
  }

  /** Drops the blocks that have been free the longest. */
  void trim(std::size_t bytes) noexcept {
    while (usage_.pooled > bytes || free_.size() > most_blocks)
      drop(remove(free_.begin()));
  }

  mutable std::mutex mutex_;
  std::vector<memory_block> free_;  ///< oldest first
  memory_usage usage_;
  std::atomic<std::size_t> released_{0};
};

}  // namespace detail

}  // namespace stan::math::gpu

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_MEMORY_MEMORY_POOL_HPP_
