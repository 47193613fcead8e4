#ifndef STAN_MATH_GPU_MATRIX_CONTEXT_STREAM_GPU_HPP_
#define STAN_MATH_GPU_MATRIX_CONTEXT_STREAM_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <memory>
#include <stdexcept>
#include <utility>

#include "stan/math/gpu/matrix/context/current_stream.hpp"

namespace stan::math::gpu {

/**
 * A queue of work that runs beside other streams' work. Give one to each
 * thread:
 *
 *     stream_gpu mine;
 *     stream_gpu::scope use(mine);
 *
 * A matrix may be used from any stream of its context, and the library orders
 * those uses. Copies are the same stream. The last of them, or of its scopes,
 * waits for the stream's work as it ends.
 */
class stream_gpu {
 public:
  /** A new queue on the current device. */
  stream_gpu() {
    const detail::operation op("stream_gpu");
    stream_ = std::make_shared<detail::stream>(detail::current_device());
  }

  /**
   * Adopts a caller's queue, of any context and device. The library keeps that
   * context, with the kernels built for it, until the program ends.
   * @throw std::invalid_argument if the queue is null or out of order
   */
  explicit stream_gpu(const cl::CommandQueue& queue) {
    const detail::operation op("stream_gpu");
    detail::check_process();
    if (queue() == nullptr)
      detail::fail<std::invalid_argument>("the queue is null");
    if ((detail::query_queue<cl_command_queue_properties>(queue(),
                                                          CL_QUEUE_PROPERTIES) &
         CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
      detail::fail<std::invalid_argument>(
          "the queue is out of order, but must be in order. Make another in "
          "the "
          "same context");
    }
    stream_ = std::make_shared<detail::stream>(
        detail::device_registry::of_queue(queue()), queue);
  }

  /** The same stream. */
  stream_gpu(const stream_gpu&) = default;
  /** Becomes the same stream. */
  stream_gpu& operator=(const stream_gpu&) = default;

  /** Waits for this stream's work. */
  void finish() const {
    const detail::operation op("stream_gpu::finish");
    stream_->finish();
  }

  /** Its in-order queue, for kernels and transfers of one's own. */
  const cl::CommandQueue& queue() const {
    detail::check_process();
    detail::drain_at_exit(stream_->queue());
    return stream_->queue()->handle();
  }

  /**
   * While it lasts, this thread's calls use the stream, and `opencl_context`
   * speaks of the stream's queue and device. Scopes nest.
   */
  class scope {
   public:
    /** Starts using `stream`, and keeps it alive. */
    explicit scope(const stream_gpu& stream)
        : stream_(stream.stream_),
          outer_(std::exchange(detail::scoped_stream(), stream_.get())) {}
    ~scope() { detail::scoped_stream() = outer_; }
    scope(const scope&) = delete;
    scope& operator=(const scope&) = delete;

   private:
    std::shared_ptr<detail::stream> stream_;
    detail::stream* outer_;
  };

 private:
  std::shared_ptr<detail::stream> stream_;
};

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::stream_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_CONTEXT_STREAM_GPU_HPP_
