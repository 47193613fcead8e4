#ifndef STAN_MATH_GPU_MATRIX_MAP_GPU_HPP_
#define STAN_MATH_GPU_MATRIX_MAP_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>
#include <memory>
#include <stdexcept>

#include "stan/math/gpu/matrix/block_gpu.hpp"

namespace stan::math::gpu {

/**
 * A caller's buffer as a matrix, without a copy: entry (i, j) is number
 * offset + i + j * outer_stride. Nothing else in the buffer is read or written.
 * The view keeps the buffer alive. Work that the caller has queued on it must
 * be finished, or be on the queue of the stream that uses the view.
 * @throw std::invalid_argument if the buffer is null, too small, or not of the
 * current stream's context, or if outer_stride is below rows
 */
template <typename T = double>
block_gpu<T> map_gpu(const cl::Buffer& buffer, std::int64_t rows,
                     std::int64_t cols, std::int64_t outer_stride,
                     std::int64_t offset = 0) {
  using detail::fail;
  const detail::device_operation op("map_gpu");
  detail::view<T> A = detail::empty_view<T>(rows, cols);
  if (offset < 0)
    fail<std::invalid_argument>("the offset ", offset, " is negative");
  if (outer_stride < rows) {
    fail<std::invalid_argument>("outer_stride is ", outer_stride,
                                ", but must be at least the ", rows, " rows");
  }
  if (A.empty()) return detail::access::wrap<block_gpu<T>>(A);
  if (buffer() == nullptr) fail<std::invalid_argument>("the buffer is null");

  detail::device& in_use = op.on().device();
  detail::require_precision<T>(in_use.info);
  if (detail::query_buffer<cl_context>(buffer(), CL_MEM_CONTEXT) !=
      in_use.context()) {
    fail<std::invalid_argument>(
        "the buffer is of another context than the current stream. Adopt a "
        "queue "
        "of its context with stream_gpu, and map it in that stream's scope");
  }
  A.memory = publish(std::make_shared<detail::allocation>(in_use, buffer()));
  const auto entries = static_cast<std::int64_t>(A.memory->bytes() / sizeof(T));
  if (offset > entries || rows > entries - offset ||
      cols - 1 > (entries - offset - rows) / outer_stride) {
    fail<std::invalid_argument>(
        "the buffer has ", entries, " entries, too few for a ",
        detail::shape(rows, cols), " matrix with outer_stride ", outer_stride,
        " at offset ", offset);
  }
  detail::require_extents(rows, cols);
  A.offset = offset;
  A.col_stride = outer_stride;
  return detail::access::wrap<block_gpu<T>>(A);
}

/** The same for columns that follow one another from the buffer's start. */
template <typename T = double>
block_gpu<T> map_gpu(const cl::Buffer& buffer, std::int64_t rows,
                     std::int64_t cols) {
  return map_gpu<T>(buffer, rows, cols, rows);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::map_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_MAP_GPU_HPP_
