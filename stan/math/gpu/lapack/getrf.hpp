// The LU factorisation with partial pivoting.
#ifndef STAN_MATH_GPU_LAPACK_GETRF_HPP_
#define STAN_MATH_GPU_LAPACK_GETRF_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstddef>
#include <optional>

#include "stan/math/gpu/blas/trsm.hpp"
#include "stan/math/gpu/lapack/status.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* getrf_panel_source =
#include "stan/math/gpu/kernels/getrf_panel.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* tensor_getrf_panel_source =
#include "stan/math/gpu/kernels/nvidia/getrf_panel.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* swap_rows_source =
#include "stan/math/gpu/kernels/swap_rows.cl"
    ;  // NOLINT(whitespace/semicolon)

/**
 * P A = L U in one n x (n + 2) matrix. The last two columns hold row numbers,
 * which float too holds exactly at any order that fits in memory. The first of
 * them takes part in the row exchanges, and so becomes the permutation.
 */
template <typename T>
struct lu_factors {
  view<T> all;

  index order() const { return all.rows; }
  view<T> packed() const { return all.left(order()); }
  triangle<T> lower() const { return lower_triangle(packed(), diagonal::unit); }
  triangle<T> upper() const { return upper_triangle(packed()); }
  /** Row i of P A is row sources(i) of A. */
  view<T> sources() const { return all.col(order()); }
  /** How far below the diagonal each pivot was found. */
  view<T> swaps() const { return all.col(order() + 1); }
};

/** The state of one factorisation. */
template <typename T>
class lu_run {
 public:
  lu_run(const lu_factors<T>& factors, pivot_status pivots)
      : f_(factors), on_(factors.all.owner()), pivots_(pivots) {}

  /** Factors `width` columns from the diagonal entry `first` down. */
  void factor(index first, index width) {
    const view<T> A = f_.all.block(first, first, f_.order() - first, width);
    if (factor_panel(A, first)) return;
    const index n1 =
        split(width, width > 256            ? 128
                     : width > tensor_width ? tensor_width
                                            : on_->shapes.panel_width);
    const view<T> A12 = A.right_of(n1).top(n1);
    factor(first, n1);
    trsm(lower_triangle(A.left(n1).top(n1), diagonal::unit),
         A12);  // U12 = L11^-1 A12
    gemm<T>(-1, A.left(n1).below(n1), A12, 1,
            A.right_of(n1).below(n1));  // A22 -= L21 U12
    factor(first + n1, width - n1);
  }

 private:
  static constexpr int tensor_width = 32;

  bool factor_panel(const view<T>& A, index first) {
    const view<T> swaps = f_.swaps().block(first, 0, A.cols, 1);
    if (A.cols <= tensor_width && on_tensor_path(A) &&
        factor_tensor_panel(A, swaps, first)) {
      swap_rows(swaps, first, 0);
      return true;
    }
    const tuning& shapes = on_->shapes;
    if (A.cols > shapes.panel_width) return false;
    kernel* k = portable_kernel(
        on_, recipe::of<T>("getrf_panel", {getrf_panel_source}, shapes.group)
                 .define("WIDTH", shapes.panel_width));
    launch(on_, k, 1, A, swaps, pivots_.after(first));
    swap_rows(swaps, first, A.cols);
    return true;
  }

  bool factor_tensor_panel(const view<T>& A, const view<T>& swaps,
                           index first) {
    const index units = on_->info.compute_units;
    int group = on_->tensor_shapes.panel_group;
    if (A.rows > group * units) group = 512;
    if (A.rows > group * units) return false;
    kernel* k = on_->tensor_kernel(
        tensor_recipe(*on_, "tensor_getrf_panel",
                      {ptx_source, tensor_getrf_panel_source}, group));
    if (k == nullptr) return false;
    if (!mail_) {
      const std::size_t bytes =
          2 * units * (tensor_width + 2) * sizeof(cl_ulong2);
      on_->clear(mail_.emplace(on_, bytes).buffer()(), bytes);
    }
    launch(on_, k, ceil_div(A.rows, group), A, swaps, pivots_.after(first),
           mail_->buffer()());
    return true;
  }

  /** Exchanges whole rows, but for `done` columns from the diagonal on. */
  void swap_rows(const view<T>& swaps, index first, index done) {
    constexpr int columns = 8;
    const view<T> A = f_.all.left(f_.order() + 1).below(first);
    kernel* k = portable_kernel(
        on_,
        recipe::of<T>("swap_rows", {swap_rows_source}, on_->shapes.group)
            .define("WIDTH", done == 0 ? tensor_width : on_->shapes.panel_width)
            .define("COLUMNS", columns));
    launch(on_, k, ceil_div(A.cols, columns), A, swaps, static_cast<int>(first),
           static_cast<int>(first + done));
  }

  const lu_factors<T>& f_;
  device* on_;
  pivot_status pivots_;
  std::optional<allocation> mail_;
};

/** Factors a copy of the square matrix A. */
template <typename T>
lu_factors<T> getrf(const view<T>& A, pivot_status pivots) {
  lu_factors<T> f{allocate<T>(A.owner(), A.rows, A.rows + 2)};
  if (A.empty()) return f;
  map<T>(f.all, "j < A.cols ? a : (real)i", A);
  lu_run<T>(f, pivots).factor(0, A.rows);
  return f;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_LAPACK_GETRF_HPP_
