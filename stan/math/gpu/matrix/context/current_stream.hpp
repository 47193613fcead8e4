// Which stream a thread's calls go to.
#ifndef STAN_MATH_GPU_MATRIX_CONTEXT_CURRENT_STREAM_HPP_
#define STAN_MATH_GPU_MATRIX_CONTEXT_CURRENT_STREAM_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/matrix/context/opencl_context_base.hpp"

namespace stan::math::gpu::detail {

/** That of the thread's innermost stream_gpu::scope, if any. */
inline stream*& scoped_stream() {
  thread_local stream* innermost = nullptr;
  return innermost;
}

/** The stream on which new matrices are made. */
inline stream& current_stream() {
  check_process();
  if (stream* scoped = scoped_stream()) return *scoped;
  return *device_registry::selected().default_stream;
}

inline device& current_device() { return current_stream().device(); }

/** The scope's stream if it can reach the memory of `owner`; else that
 * device's. */
inline stream& stream_for(const device& owner) {
  check_process();
  stream* scoped = scoped_stream();
  return scoped != nullptr && scoped->device().context() == owner.context()
             ? *scoped
             : *owner.default_stream;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_CONTEXT_CURRENT_STREAM_HPP_
