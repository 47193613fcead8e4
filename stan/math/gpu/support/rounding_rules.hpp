// The limits that rounding sets, which the device and the host share.
#ifndef STAN_MATH_GPU_SUPPORT_ROUNDING_RULES_HPP_
#define STAN_MATH_GPU_SUPPORT_ROUNDING_RULES_HPP_

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <vector>

#include "stan/math/gpu/support/floating_point.hpp"
#include "stan/math/gpu/support/integers.hpp"

namespace stan::math::gpu::detail {

/** Terms that are divided by this cannot overflow their sum. */
inline constexpr double sum_headroom = 0x1p62;

/** The growth that the steps of a solve may need: any condition number, times
 * the length of a column. */
template <typename T>
inline constexpr T headroom = 0x1p20 / roundoff<T>;

/** A column with a larger entry is divided by `headroom` before a solve. */
template <typename T>
inline constexpr T near_overflow =
    (std::numeric_limits<T>::max)() / headroom<T>;

/**
 * Whether rows or columns of these sizes are in such different units that a
 * method whose error is relative to the whole matrix would lose the small ones.
 * The matrix has `order` singular values. Sizes of zero do not count.
 */
template <typename T>
bool is_graded(std::vector<T> sizes, index order) {
  sizes.erase(std::remove(sizes.begin(), sizes.end(), T{0}), sizes.end());
  if (sizes.empty()) return false;
  const double largest = *std::max_element(sizes.begin(), sizes.end());
  // These bound the least singular value.
  const auto rest = sizes.begin() + (std::min<index>)(order, sizes.size()) - 1;
  std::nth_element(sizes.begin(), rest, sizes.end(), std::greater<>());
  double squares = 0;
  for (auto size = rest; size != sizes.end(); ++size)
    squares += std::pow(*size / largest, 2);
  const double spread = std::clamp(static_cast<double>(order), 16.0,
                                   std::pow(roundoff<T>, -0.25));
  return spread * std::sqrt(squares) < 1;
}

/** The relative error that a decomposition in the precision T may leave in a
 * singular value. It does not grow with a tall matrix's rows. */
template <typename T>
double rank_tolerance(index rows, index cols) {
  return std::numeric_limits<T>::epsilon() *
         (std::min)(static_cast<double>((std::max)(rows, cols)),
                    16 * std::sqrt((std::min)(rows, cols) + 4));
}

/**
 * Whether a singular value of a rows x cols matrix is more than rounding: above
 * `tolerance` times its `scale`, which is the size of the columns that its
 * vector combines, and visible in double precision beside the largest.
 */
inline bool adds_to_rank(double value, double scale, double largest,
                         double tolerance, index rows, index cols) {
  return value > tolerance * scale &&
         value > rank_tolerance<double>(rows, cols) * largest;
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_SUPPORT_ROUNDING_RULES_HPP_
