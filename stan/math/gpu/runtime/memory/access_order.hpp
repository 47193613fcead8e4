#ifndef STAN_MATH_GPU_RUNTIME_MEMORY_ACCESS_ORDER_HPP_
#define STAN_MATH_GPU_RUNTIME_MEMORY_ACCESS_ORDER_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <vector>

#include "stan/math/gpu/runtime/shared_queue.hpp"

namespace stan::math::gpu::detail {

/**
 * Orders the uses of one buffer by different queues: a read comes after the
 * last write, and a write after every use. While one queue has the buffer to
 * itself, and among readers, that costs no call to the driver.
 */
class access_order {
 public:
  void read(const queue_ptr& by) {
    if (is_user(by)) return;
    if (writer_) writer_->precede(*by);
    enlist(readers_, by);
  }

  void write(const queue_ptr& by) {
    if (writer_ && !is_user(by)) writer_->precede(*by);
    for (const queue_ptr& reader : readers_) reader->precede(*by);
    readers_.clear();
    writer_ = by;
  }

  bool is_user(const queue_ptr& queue) const {
    return writer_ == queue || is_listed(readers_, queue);
  }

  /** Whether no work on the buffer can be left. */
  bool is_idle() const {
    const auto is_open = [](const queue_ptr& q) { return q && q->is_open(); };
    return !is_open(writer_) &&
           std::none_of(readers_.begin(), readers_.end(), is_open);
  }

 private:
  queue_ptr writer_;
  std::vector<queue_ptr> readers_;  ///< since that write, and ordered after it
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_MEMORY_ACCESS_ORDER_HPP_
