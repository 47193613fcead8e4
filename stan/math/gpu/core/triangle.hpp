#ifndef STAN_MATH_GPU_CORE_TRIANGLE_HPP_
#define STAN_MATH_GPU_CORE_TRIANGLE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/core/view.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* triangle_source =
#include "stan/math/gpu/core/triangle.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* refinement_source =
#include "stan/math/gpu/core/refinement.cl"
    ;  // NOLINT(whitespace/semicolon)

/** Which half of a square view is the triangle. */
enum class half { lower, upper };

/** Whether a triangle's diagonal is stored, or is all ones. */
enum class diagonal { stored, unit };

/** A triangular matrix to solve with. */
template <typename T>
struct triangle {
  view<T> entries;  ///< dense, with every entry of that half stored
  half side;
  diagonal ones = diagonal::stored;

  index order() const { return entries.rows; }
  int is_upper() const { return side == half::upper ? 1 : 0; }
  int is_unit() const { return ones == diagonal::unit ? 1 : 0; }

  triangle transpose() const {
    return {entries.transpose(),
            side == half::lower ? half::upper : half::lower, ones};
  }

  /** The triangle on the diagonal from `first`. */
  triangle part(index first, index size) const {
    return {entries.block(first, first, size, size), side, ones};
  }
};

template <typename T>
triangle<T> lower_triangle(const view<T>& A, diagonal ones = diagonal::stored) {
  return {A.lower(), half::lower, ones};
}

template <typename T>
triangle<T> upper_triangle(const view<T>& A) {
  return {A.upper(), half::upper};
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_CORE_TRIANGLE_HPP_
