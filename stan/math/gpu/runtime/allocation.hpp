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
  allocation(device* owner, std::size_t bytes) : owner_(owner) {
    check_process();
    const std::size_t size =
        (std::min)(memory_pool::size_class(bytes),
                   static_cast<std::size_t>(owner->info.largest_allocation));
    block_ = owner->pool.take(size, [&] { return owner->create_buffer(size); });
  }

  ~allocation() {
    // A forked child must touch neither the driver nor a lock of its parent.
    if (is_forked_child()) {
      block_.buffer() = nullptr;
    } else {
      owner_->pool.give_back(std::move(block_));
    }
  }

  allocation(const allocation&) = delete;
  allocation& operator=(const allocation&) = delete;

  device* owner() const { return owner_; }
  std::size_t bytes() const { return block_.bytes; }
  const cl::Buffer& buffer() const { return block_.buffer; }

 private:
  device* owner_;
  memory_pool::block block_;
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
