#ifndef STAN_MATH_GPU_RUNTIME_MEMORY_ALLOCATION_HPP_
#define STAN_MATH_GPU_RUNTIME_MEMORY_ALLOCATION_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>

#include "stan/math/gpu/runtime/stream.hpp"

namespace stan::math::gpu::detail {

/** A buffer that views share: on loan from a device's pool, or a caller's own.
 */
class allocation {
 public:
  /** From the pool, for `on` to write. Its contents start undefined. */
  allocation(stream& on, std::size_t bytes) : owner_(on.device()) {
    check_process();
    bytes = (std::min<cl_ulong>)(memory_pool::size_class(bytes),
                                 owner_.info.largest_allocation);
    block_ = owner_.pool.take(bytes, on.queue(),
                              [&] { return on.create_buffer(bytes); });
    try {
      block_.order.write(on.queue());
    } catch (...) {
      owner_.pool.give_back(std::move(block_));
      throw;
    }
    storage_ = buffer_() = block_.buffer;
  }

  /** A caller's buffer in the context of `owner`. */
  allocation(device& owner, cl_mem buffer) : owner_(owner), is_foreign_(true) {
    block_.bytes = query_buffer<std::size_t>(buffer, CL_MEM_SIZE);
    is_writable_ = (query_buffer<cl_mem_flags>(buffer, CL_MEM_FLAGS) &
                    CL_MEM_READ_ONLY) == 0;
    auto* parent = query_buffer<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
    storage_ = parent != nullptr ? parent : buffer;
    check(clRetainMemObject(buffer), "clRetainMemObject");
    block_.buffer = buffer_() = buffer;
  }

  ~allocation() {
    buffer_() = nullptr;
    // A forked child must touch neither the driver nor a lock of its parent.
    if (is_forked_child()) return;
    if (is_published_) owner_.published.forget(block_.buffer);
    if (is_foreign_) {
      clReleaseMemObject(block_.buffer);
    } else {
      owner_.pool.give_back(std::move(block_));
    }
  }

  allocation(const allocation&) = delete;
  allocation& operator=(const allocation&) = delete;

  device& owner() const { return owner_; }
  std::size_t bytes() const { return block_.bytes; }
  const cl::Buffer& buffer() const { return buffer_; }

  /** Whether the entries around a view may belong to someone else. */
  bool is_foreign() const { return is_foreign_; }
  bool is_writable() const { return is_writable_; }

  /** Whether the two are, or are sub-buffers of, one buffer. */
  bool may_overlap(const allocation& other) const {
    return storage_ == other.storage_ || storage_ == other.block_.buffer ||
           block_.buffer == other.storage_;
  }

  void will_be_read(stream& on) {
    const std::lock_guard<std::mutex> lock(mutex_);
    block_.order.read(on.queue());
  }

  void will_be_written(stream& on) {
    const std::lock_guard<std::mutex> lock(mutex_);
    block_.order.write(on.queue());
  }

  /**
   * Lets the allocation be found by its buffer, which a caller knows. If
   * another has that buffer already, it gives the other.
   */
  friend std::shared_ptr<allocation> publish(
      const std::shared_ptr<allocation>& memory) {
    memory->is_published_ = true;
    return memory->owner_.published.insert(memory->block_.buffer, memory);
  }

 private:
  device& owner_;
  memory_block block_;
  cl::Buffer buffer_;  ///< the block's, for callers; it holds no reference
  cl_mem storage_ = nullptr;  ///< a sub-buffer's parent, or else the buffer
  bool is_foreign_ = false;
  bool is_writable_ = true;
  std::atomic<bool> is_published_{false};
  std::mutex mutex_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_MEMORY_ALLOCATION_HPP_
