#ifndef STAN_MATH_GPU_OFFLOAD_DISPATCH_HPP_
#define STAN_MATH_GPU_OFFLOAD_DISPATCH_HPP_

#include <system_error>
#include <utility>

#include "stan/math/gpu/matrix/copy.hpp"
#include "stan/math/gpu/matrix/eigen.hpp"
#include "stan/math/gpu/offload/policy.hpp"

namespace stan::math::gpu::detail {

template <typename Derived>
using plain = host_matrix<typename Derived::Scalar>;

#ifdef STAN_MATH_GPU
/** Keeps this thread on one device, though another calls select_device. */
class pinned_stream {
 public:
  pinned_stream() : outer_(std::exchange(scoped_stream(), &current_stream())) {}
  ~pinned_stream() { scoped_stream() = outer_; }
  pinned_stream(const pinned_stream&) = delete;
  pinned_stream& operator=(const pinned_stream&) = delete;

 private:
  stream* outer_;
};
#endif

/** Calls `on_device` with the operands uploaded, or else `on_host`. */
template <typename OnDevice, typename OnHost, typename First, typename... More>
plain<First> dispatch([[maybe_unused]] bool use_device,
                      [[maybe_unused]] OnDevice on_device, OnHost on_host,
                      [[maybe_unused]] const Eigen::MatrixBase<First>& A,
                      [[maybe_unused]] const More&... more) {
#ifdef STAN_MATH_GPU
  if (use_device) {
    try {
      const pinned_stream one_device;
      return gpu::from_matrix_gpu(
          on_device(gpu::to_matrix_gpu(A), gpu::to_matrix_gpu(more)...));
    } catch (const std::system_error&) {
      if (!host_fallback_allowed.load()) throw;
    }
  }
#endif
  return on_host();
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_OFFLOAD_DISPATCH_HPP_
