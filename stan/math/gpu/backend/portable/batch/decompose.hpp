// QR, eigenvalues, the SVD and the pseudo-inverse of all items of a batch, in
// one launch. The items are finite, and small.
#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_BATCH_DECOMPOSE_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_BATCH_DECOMPOSE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/expr/copy.hpp"
#include "stan/math/gpu/runtime/watchdog.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* decompose_source =
#include "stan/math/gpu/backend/portable/batch/decompose.cl"
    ;  // NOLINT(whitespace/semicolon)

/** Whether one work-item can take an item of this shape. */
inline bool is_small_item(index rows, index cols) {
  return rows > 0 && cols > 0 && rows * cols <= 1024 &&
         (std::max)(rows, cols) <= 128;
}

/** As decompose.cl has them, which also says what each leaves. */
enum class decomposition { qr, eigen, svd, inverse };

template <typename T>
struct decomposed_items {
  view<T> Q;
  view<T> V;
  view<T> values;
};

/** Which singular values a pseudo-inverse leaves out. */
template <typename T>
struct negligible_values {
  view<T> of_largest;  ///< a column, with a share for each item
  T of_columns = 0;
};

/** `is_complete` asks for a square Q. `was_transposed` says that Q has the
 * caller's right singular vectors. */
template <typename T>
decomposed_items<T> decompose_items(
    stream& on, decomposition task, const view<T>& A, bool is_complete = false,
    bool was_transposed = false, const negligible_values<T>& negligible = {}) {
  const auto items = [&](index rows, index cols) {
    return allocate_items<T>(on, A.count, rows, cols);
  };
  const index columns = task == decomposition::eigen ? 1
                        : is_complete                ? A.rows
                                      : (std::min)(A.rows, A.cols);
  const view<T> W = items(A.rows, A.cols);
  decomposed_items<T> found{
      items(A.rows, columns),
      items(task == decomposition::qr ? columns : A.cols, A.cols),
      items(A.cols, 1)};
  assign(on, W, A);
  kernel& k = kernel_for(
      on, kernel_spec::of<T>("decompose_items", {view_source, decompose_source},
                             (std::min)(on.device().group, 32))
              .define("TASK", static_cast<int>(task)));
  launch_in_pieces(on, k, ceil_div(A.count, k.group),
                   2000 * A.rows * A.cols * columns * k.group, W, found.Q,
                   found.V, found.values, negligible.of_largest,
                   negligible.of_columns, was_transposed ? 1 : 0,
                   narrow(A.count));
  return found;
}

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_BATCH_DECOMPOSE_HPP_
