#ifndef STAN_MATH_GPU_OFFLOAD_DISPATCH_HPP_
#define STAN_MATH_GPU_OFFLOAD_DISPATCH_HPP_

#include <system_error>
#include <tuple>
#include <utility>

#include "stan/math/gpu/matrix/copy.hpp"
#include "stan/math/gpu/matrix/eigen.hpp"
#include "stan/math/gpu/offload/policy.hpp"

namespace stan::math::gpu::detail {

template <typename Derived>
using plain = host_matrix<typename Derived::Scalar>;

template <typename Derived>
using plain_vector = host_vector<typename Derived::Scalar>;

#ifdef STAN_MATH_GPU
template <typename T>
host_matrix<T> downloaded(const view_gpu<T>& A) {
  return gpu::from_matrix_gpu(A);
}

template <typename Matrix>
auto downloaded(const std::tuple<Matrix, Matrix>& both) {
  return std::tuple(downloaded(std::get<0>(both)),
                    downloaded(std::get<1>(both)));
}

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
template <typename OnDevice, typename OnHost, typename... Operands>
auto dispatch([[maybe_unused]] bool use_device,
              [[maybe_unused]] OnDevice on_device, OnHost on_host,
              [[maybe_unused]] const Operands&... operands)
    -> decltype(on_host()) {
#ifdef STAN_MATH_GPU
  if (use_device) {
    try {
      const pinned_stream one_device;
      return downloaded(on_device(gpu::to_matrix_gpu(operands)...));
    } catch (const std::system_error&) {
      if (!host_fallback_allowed.load()) throw;
    }
  }
#endif
  return on_host();
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_OFFLOAD_DISPATCH_HPP_
