// Vecchia's approximation of a covariance's inverse, as U^T U. Row t of U has
// entries for point t and its neighbours.
#ifndef STAN_MATH_GPU_PROB_VECCHIA_FACTOR_HPP_
#define STAN_MATH_GPU_PROB_VECCHIA_FACTOR_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/prob/vecchia/vecchia.hpp"

namespace stan::math::gpu::detail {

template <typename T>
class vecchia_factor {
 public:
  /** For at least one point. `noise` is vecchia_call's. */
  vecchia_factor(const cov::function& k, const vecchia_gpu<T>& points,
                 double sigma, const view<T>& noise = {})
      : points_(points) {
    vecchia_call<T> call(name, k, graph_of(points),
                         basic_matrix_gpu<T>(points.rows(), 1), sigma, noise);
    rows_ = call.run(conditional_task::factor).d_y;
    rescale(call.op.on(), rows_, -call.covariance->unit());
    call.checks->wait();
  }

  /** U B, whose entries are independent and standard if B's columns have the
   * covariance. */
  basic_matrix_gpu<T> whitened(const view_gpu<T>& B) const {
    const device_operation op(name, rows_, neighbours(), B);
    require_same_rows("X", points_, "B", B);
    const view<T> C = allocate_like(op.on(), view_of(B));
    for (index j = 0; j < C.cols; ++j)
      sum_columns(
          op.on(), C.col(j).transpose(),
          {"x0 * get(view(data2, X2), i == X0.rows - 1 ? j : max(x1, 0), 0)",
           rows_, neighbours(), view_of(B).col(j)});
    return adopt(C);
  }

  /** The diagonal of U^T U. */
  basic_matrix_gpu<T> precisions() const {
    const device_operation op(name, rows_, graph_of(points_).places,
                              graph_of(points_).starts);
    const view<T> squares = allocate_like(op.on(), rows_);
    map(op.on(), squares, {"x0 * x0", rows_});
    return adopt(sums_by_point(op.on(), graph_of(points_), squares, 0));
  }

  /** U^-1 Z. Each point waits for its neighbours, so the host solves it. */
  column_major<double> coloured(column_major<double> Z) const {
    const column_major<T> U = from_matrix_gpu(access::wrap<view_gpu<T>>(rows_));
    const Eigen::MatrixXi table = points_.neighbours();
    for (const int t : points_.order()) {
      for (Eigen::Index a = 0; a < table.cols() && table(t, a) >= 0; ++a)
        Z.row(t) -= U(a, t) * Z.row(table(t, a));
      Z.row(t) /= U(table.cols(), t);
    }
    return Z;
  }

 private:
  static constexpr const char* name = "Vecchia's factor";

  const view<int>& neighbours() const { return graph_of(points_).neighbours; }

  vecchia_gpu<T> points_;
  view<T> rows_;  ///< of U, one a column
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_VECCHIA_FACTOR_HPP_
