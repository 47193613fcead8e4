#ifndef STAN_MATH_GPU_RUNTIME_ALLOCATION_HPP_
#define STAN_MATH_GPU_RUNTIME_ALLOCATION_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

#include "stan/math/gpu/runtime/device.hpp"

namespace stan::math::gpu::detail {

/** A buffer on loan from a device's pool. Its contents start undefined. */
class allocation {
 public:
  allocation(device* owner, std::size_t bytes)
      : owner_(owner),
        bytes_((std::min)(
            memory_pool::size_class(bytes),
            static_cast<std::size_t>(owner->info.largest_allocation))) {
    check_process();
    buffer_() =
        owner->pool.take(bytes_, [&] { return owner->create_buffer(bytes_); });
  }

  ~allocation() {
    cl_mem buffer = std::exchange(buffer_(), nullptr);
    // A forked child must touch neither the driver nor a lock of its parent.
    if (!is_forked_child()) owner_->pool.give_back(buffer, bytes_);
  }

  allocation(const allocation&) = delete;
  allocation& operator=(const allocation&) = delete;

  device* owner() const { return owner_; }
  std::size_t bytes() const { return bytes_; }
  const cl::Buffer& buffer() const { return buffer_; }

 private:
  device* owner_;
  std::size_t bytes_;
  cl::Buffer buffer_;
};

/** Shares an allocation. Views copy it so often that its code is kept apart. */
struct shared_allocation : std::shared_ptr<const allocation> {
  shared_allocation() = default;
  shared_allocation(device* owner, std::size_t bytes)
      : shared_ptr(std::make_shared<allocation>(owner, bytes)) {}
  STAN_MATH_GPU_SHARED shared_allocation(const shared_allocation&) = default;
  shared_allocation(shared_allocation&&) = default;
  shared_allocation& operator=(shared_allocation&&) = default;
  STAN_MATH_GPU_SHARED shared_allocation& operator=(const shared_allocation&) =
      default;
  STAN_MATH_GPU_SHARED ~shared_allocation() = default;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_ALLOCATION_HPP_
