// Triangular solves with one right-hand side.
#ifndef STAN_MATH_GPU_BLAS_TRSV_HPP_
#define STAN_MATH_GPU_BLAS_TRSV_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <utility>

#include "stan/math/gpu/blas/reduce.hpp"
#include "stan/math/gpu/runtime/tensor_path.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* triangle_source =
#include "stan/math/gpu/kernels/triangle.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* trsv_block_source =
#include "stan/math/gpu/kernels/trsv_block.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* tensor_trsv_source =
#include "stan/math/gpu/kernels/nvidia/trsv.cl"
    ;  // NOLINT(whitespace/semicolon)

/** Which half of a square view is the triangle. */
enum class half { lower, upper };

/** Whether a triangle's diagonal is stored, or is all ones. */
enum class diagonal { stored, unit };

/** A triangular matrix to solve with. */
template <typename T>
struct triangle {
  view<T> entries;  ///< every entry of that half is stored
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
  return {(A.low > 1 - A.rows || A.high < 0 ? clone(A.lower()) : A).lower(),
          half::lower, ones};
}

template <typename T>
triangle<T> upper_triangle(const view<T>& A) {
  return lower_triangle(A.transpose()).transpose();
}

/** The size of the first of two parts of n: a multiple of `unit` near n / 2. */
inline index split(index n, index unit) { return ceil_div(n, unit) / 2 * unit; }

/** The two steps of a substitution, in the order in which they are taken. */
struct solve_steps {
  index first;
  index first_size;
  index second;
  index second_size;

  solve_steps(index n, index unit, half side)
      : first(0),
        first_size(split(n, unit)),
        second(first_size),
        second_size(n - first_size) {
    if (side == half::upper) {
      std::swap(first, second);
      std::swap(first_size, second_size);
    }
  }
};

/** x = A^-1 b in one launch, if the tensor path can. x may be b. */
template <typename T>
bool tensor_trsv(const triangle<T>& A, const view<T>& b, const view<T>& x) {
  device* on = x.owner();
  if (!on_tensor_path(x) || A.order() > on->tensor_shapes.trsv_order)
    return false;
  kernel* k = on->tensor_kernel(
      tensor_recipe(*on, "tensor_trsv",
                    {ptx_source, triangle_source, tensor_trsv_source}, 256));
  if (k == nullptr) return false;
  launch(on, k, ceil_div(A.order(), 32), x, b, A.entries, A.is_upper(),
         A.is_unit(), on->mail());
  return true;
}

/** x = A^-1 x by substitution, for a full column x. */
template <typename T>
void trsv(const triangle<T>& A, const view<T>& x) {
  if (tensor_trsv(A, x, x)) return;
  device* on = x.owner();
  const tuning& shapes = on->shapes;
  if (A.order() <= shapes.trsv_order) {
    kernel* k = portable_kernel(
        on, recipe::of<T>("trsv_block", {triangle_source, trsv_block_source},
                          shapes.group)
                .define("BLOCK", shapes.block)
                .define("ORDER", shapes.trsv_order));
    return launch(on, k, 1, x, A.entries, A.is_upper(), A.is_unit());
  }
  const auto [i1, n1, i2, n2] =
      solve_steps(A.order(), shapes.trsv_order, A.side);
  const view<T> x1 = x.block(i1, 0, n1, 1);
  const view<T> x2 = x.block(i2, 0, n2, 1);
  trsv(A.part(i1, n1), x1);
  gemv<T>(-1, A.entries.block(i2, i1, n2, n1), x1, 1, x2);  // x2 -= A21 x1
  trsv(A.part(i2, n2), x2);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BLAS_TRSV_HPP_
