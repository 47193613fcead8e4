// Entry-by-entry formulas, from which copies and fills follow.
#ifndef STAN_MATH_GPU_MATRIX_MAP_HPP_
#define STAN_MATH_GPU_MATRIX_MAP_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/matrix/view.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* map_source =
#include "stan/math/gpu/kernels/map.cl"
    ;  // NOLINT(whitespace/semicolon)

/** The smallest power of two that is at least `count`, up to `limit`. */
inline int power_of_two_for(index count, int limit) {
  int power = 1;
  while (power < count && power < limit) power *= 2;
  return power;
}

/**
 * C(i, j) = formula, an OpenCL C expression as map.cl describes. A and B may be
 * C itself, but must not overlap it otherwise.
 */
template <typename T>
void map(const view<T>& C, const char* formula, const view<T>& A = {},
         const view<T>& B = {}, same<T> s = 0) {
  if (C.empty()) return;
  device* on = C.owner();
  kernel* k =
      portable_kernel(on, recipe::of<T>("map", {map_source}, on->shapes.group)
                              .define("FORMULA", formula));
  constexpr int batch = 4;
  constexpr int tile_entries = 8192 / sizeof(T);
  // An operand stored by rows needs square tiles, for whole memory sectors.
  const auto crosswise = [](const view<T>& M) {
    return M.by_rows() && M.across != 0;
  };
  const int deepest = crosswise(C) || crosswise(A) || crosswise(B) ? 32 : 1024;
  const int tile_rows = power_of_two_for(C.rows, deepest);
  const int lanes = std::clamp(tile_rows / batch, 1, k->group);
  const int tile_cols = tile_entries / tile_rows;
  launch(on, k, ceil_div(C.rows, tile_rows) * ceil_div(C.cols, tile_cols), C, A,
         B, s, tile_rows, tile_cols, lanes);
}

template <typename T>
void fill(const view<T>& C, same<T> value) {
  map<T>(C, "s", {}, {}, value);
}

/** C = A, for views that do not overlap. */
template <typename T>
void assign(const view<T>& C, const view<T>& A) {
  map(C, "a", A);
}

/** A copy of A in fresh memory, with its zeros written out. */
template <typename T>
view<T> clone(const view<T>& A) {
  view<T> copy = allocate_like(A);
  assign(copy, A);
  return copy;
}

/** A, or a copy of it if writing to C could change it. */
template <typename T>
view<T> apart_from(const view<T>& C, const view<T>& A) {
  const bool in_step =
      A.offset == C.offset && A.down == C.down && A.across == C.across;
  return A.memory == C.memory && !in_step ? clone(A) : A;
}

/** A, or a copy of it if it has zeros that are not stored. */
template <typename T>
view<T> full(const view<T>& A) {
  return A.is_full() ? A : clone(A);
}

template <typename T>
view<T> zeros(device* on, index rows, index cols) {
  view<T> Z = allocate<T>(on, rows, cols);
  fill(Z, 0);
  return Z;
}

template <typename T>
view<T> identity_matrix(device* on, index n) {
  view<T> one = allocate<T>(on, n, n);
  map(one, "(real)(i == j)");
  return one;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_MAP_HPP_
