#ifndef STAN_MATH_GPU_RUNTIME_MEMORY_POOL_HPP_
#define STAN_MATH_GPU_RUNTIME_MEMORY_POOL_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <array>
#include <cstddef>
#include <mutex>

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
  explicit memory_pool(std::size_t limit) { usage_.pool_limit = limit; }
  ~memory_pool() { trim(0); }
  memory_pool(const memory_pool&) = delete;
  memory_pool& operator=(const memory_pool&) = delete;

  /** Rounds up by at most 1/64, so that like sizes share blocks. */
  static std::size_t size_class(std::size_t bytes) {
    std::size_t step = 256;
    while (step * 128 <= bytes) step *= 2;
    return (bytes + step - 1) / step * step;
  }

  /** A free buffer of `bytes`, or else the one that `create()` makes. */
  template <typename Create>
  cl_mem take(std::size_t bytes, Create create) {
    cl_mem buffer = reuse(bytes);
    if (buffer == nullptr) buffer = create();
    const std::lock_guard<std::mutex> lock(mutex_);
    usage_.in_use += bytes;
    usage_.peak = (std::max)(usage_.peak, usage_.in_use);
    return buffer;
  }

  /** A failed release is ignored: nothing more could be done about it. */
  void give_back(cl_mem buffer, std::size_t bytes) noexcept {
    const std::lock_guard<std::mutex> lock(mutex_);
    usage_.in_use -= bytes;
    if (bytes > usage_.pool_limit) {
      clReleaseMemObject(buffer);
      return;
    }
    if (count_ == free_.size()) clReleaseMemObject(remove(0));
    usage_.pooled += bytes;
    free_[count_++] = {buffer, bytes};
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
  struct block {
    cl_mem buffer;
    std::size_t bytes;
  };

  cl_mem reuse(std::size_t bytes) {
    const std::lock_guard<std::mutex> lock(mutex_);
    for (std::size_t place = count_; place-- > 0;) {
      if (free_[place].bytes == bytes) return remove(place);
    }
    return nullptr;
  }

  STAN_MATH_GPU_SHARED cl_mem remove(std::size_t place) noexcept {
    const block removed = free_[place];
    for (--count_; place < count_; ++place) free_[place] = free_[place + 1];
    usage_.pooled -= removed.bytes;
    return removed.buffer;
  }

  /** Drops the blocks that have been free the longest. */
  void trim(std::size_t bytes) noexcept {
    while (usage_.pooled > bytes) clReleaseMemObject(remove(0));
  }

  mutable std::mutex mutex_;
  std::array<block, 256> free_{};  ///< the first count_, oldest first
  std::size_t count_ = 0;
  memory_usage usage_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_MEMORY_POOL_HPP_
