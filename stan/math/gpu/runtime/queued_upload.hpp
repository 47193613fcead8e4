// An upload that the host does not wait for. Where processes share a card, each
// wait gives the others a turn, which takes far longer than a small transfer.
#ifndef STAN_MATH_GPU_RUNTIME_QUEUED_UPLOAD_HPP_
#define STAN_MATH_GPU_RUNTIME_QUEUED_UPLOAD_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "stan/math/gpu/runtime/transfer.hpp"

namespace stan::math::gpu::detail {

class queued_upload {
 public:
  /** `write(memory)` gives the numbers, which go to the start of the buffer. */
  template <typename Write>
  queued_upload(stream& on, cl_mem buffer, std::size_t count, Write write) {
    const std::size_t bytes = count * sizeof(double);
    if (uses_staging(on.device()) && bytes <= staging_buffer::bytes) {
      staging_.emplace(on);
    } else {
      plain_.resize(count);
    }
    double* memory = staging_ ? reinterpret_cast<double*>(staging_->memory())
                              : plain_.data();
    write(memory);
    on.call("clEnqueueWriteBuffer", [&] {
      return clEnqueueWriteBuffer(on.handle(), buffer, CL_FALSE, 0, bytes,
                                  memory, 0, nullptr, &done_());
    });
    counters.bytes_to_device += static_cast<std::int64_t>(bytes);
  }

  /** A failure shows at the stream's next wait. */
  ~queued_upload() { clWaitForEvents(1, &done_()); }

  queued_upload(const queued_upload&) = delete;
  queued_upload& operator=(const queued_upload&) = delete;

 private:
  std::optional<borrowed_staging> staging_;
  std::vector<double> plain_;
  cl::Event done_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_QUEUED_UPLOAD_HPP_
