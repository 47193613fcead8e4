// Whether two views share entries.
#ifndef STAN_MATH_GPU_CORE_OVERLAP_HPP_
#define STAN_MATH_GPU_CORE_OVERLAP_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/core/view.hpp"

namespace stan::math::gpu::detail {

/** The entries of a view, as runs of `length` that start `pitch` apart. */
struct footprint {
  index first;
  index last;
  index length;
  index pitch;

  template <typename T>
  static footprint of(const view<T>& A) {
    const index row_span = (A.rows - 1) * A.row_stride;
    const index col_span = (A.cols - 1) * A.col_stride;
    const bool by_columns =
        row_span == 0 || (col_span > 0 && A.row_stride < A.col_stride);
    return {A.offset, A.offset + row_span + col_span,
            1 + (by_columns ? row_span : col_span),
            by_columns ? A.col_stride : A.row_stride};
  }

  bool misses(const footprint& other) const {
    if (last < other.first || other.last < first) return true;
    if (pitch == 0 || pitch != other.pitch) return false;
    const index gap = ((other.first - first) % pitch + pitch) % pitch;
    return gap >= length && gap + other.length <= pitch;
  }
};

/** False only if they are sure not to. */
template <typename T>
bool may_overlap(const view<T>& A, const view<T>& B) {
  if (A.empty() || B.empty() || !A.memory->may_overlap(*B.memory)) return false;
  return A.memory != B.memory || !footprint::of(A).misses(footprint::of(B));
}

/** Whether a map into C could change an entry of A before it is read. */
template <typename T>
bool is_hazard(const view<T>& C, const view<T>& A) {
  const bool in_step = A.memory == C.memory && A.offset == C.offset &&
                       A.row_stride == C.row_stride &&
                       A.col_stride == C.col_stride;
  return !in_step && may_overlap(A, C);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_CORE_OVERLAP_HPP_
