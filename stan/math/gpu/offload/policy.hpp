// Where stan::math::offload runs a problem.
#ifndef STAN_MATH_GPU_OFFLOAD_POLICY_HPP_
#define STAN_MATH_GPU_OFFLOAD_POLICY_HPP_

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include "stan/math/gpu/support/config.hpp"
#include "stan/math/gpu/support/operation.hpp"

namespace stan::math::gpu {

/** Eigen in and out: large problems on the device, small ones on the host. */
namespace offload {

/** The functions that offload has. */
enum class function {
  multiply,
  cholesky_decompose,
  inverse,
  inverse_spd,
  mdivide_left,
  mdivide_left_spd,
  mdivide_left_tri_low,
  qr_thin_Q,
  qr_thin_R,
  least_squares,
  eigenvalues_sym,
  eigenvectors_sym,
  eigendecompose_sym,
  singular_values,
  svd_U,
  svd_V,
  generalized_inverse
};

}  // namespace offload

namespace detail {

/** In the order of offload::function. They lie somewhat above the sizes at
 * which an H200 overtakes Eigen, transfers included (the benchmark's
 * `offload`), since Eigen built for its own processor is faster. Those of the
 * decompositions are estimates. */
inline std::array<std::atomic<std::int64_t>, 17> offload_thresholds = {
    128, 192, 128, 128, 256, 256, 128, 128, 128,
    128, 192, 128, 128, 96,  96,  96,  96};

inline std::atomic<bool> host_fallback_allowed{false};

}  // namespace detail

namespace offload {

/** The size from which `f` runs on the device. */
inline std::int64_t threshold(function f) {
  return detail::offload_thresholds.at(static_cast<std::size_t>(f));
}

/** Sets that size, for all threads. With 0, `f` always uses the device. */
inline void set_threshold(function f, std::int64_t size) {
  const detail::operation op("set_threshold");
  if (size < 0)
    detail::fail<std::invalid_argument>("the size ", size, " is negative");
  detail::offload_thresholds.at(static_cast<std::size_t>(f)) = size;
}

/** Sets it for every function. */
inline void set_threshold(std::int64_t size) {
  for (std::size_t f = 0; f < detail::offload_thresholds.size(); ++f)
    set_threshold(static_cast<function>(f), size);
}

/**
 * Lets large problems run on the host when the device cannot be used: there is
 * no driver or no fp64, the process was forked, or any other std::system_error.
 * By default that error is thrown, so that a missing GPU does not go unnoticed.
 */
inline void allow_host_fallback(bool allow) {
  detail::host_fallback_allowed = allow;
}

/**
 * Whether `f` would use the device for an m x k matrix A and a k x n matrix B.
 * A factorisation's size is m. That of a product or a triangular solve is the
 * order of the square problem with as much arithmetic for each entry moved, so
 * products with a vector stay on the host. That of a QR or an SVD is the order
 * with as much arithmetic, but at most 8 times A's shorter side. This does not
 * start OpenCL.
 */
inline bool uses_device([[maybe_unused]] function f,
                        [[maybe_unused]] std::int64_t m,
                        [[maybe_unused]] std::int64_t k,
                        [[maybe_unused]] std::int64_t n) {
#ifdef STAN_MATH_GPU
  if (m <= 0 || k <= 0 || n <= 0) return false;
  const auto times = [](std::int64_t a, std::int64_t b) {
    return static_cast<double>(a) * static_cast<double>(b);
  };
  if (f >= function::qr_thin_Q) {
    const std::int64_t shorter = (std::min)(m, k), size = threshold(f);
    return shorter >= size / 8 &&
           times(m, k) * static_cast<double>(shorter) >=
               times(size, size) * static_cast<double>(size);
  }
  if (f != function::multiply && f != function::mdivide_left_tri_low)
    return m >= threshold(f);
  return 3 * times(m, k) * static_cast<double>(n) >=
         static_cast<double>(threshold(f)) *
             (times(m, k) + times(k, n) + times(m, n));
#else
  return false;
#endif
}

/** Whether `f` would use the device for n x n matrices. */
inline bool uses_device(function f, std::int64_t n) {
  return uses_device(f, n, n, n);
}

}  // namespace offload

}  // namespace stan::math::gpu
#endif  // STAN_MATH_GPU_OFFLOAD_POLICY_HPP_
