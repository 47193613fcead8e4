// The arguments of a call from R.
#ifndef BINDINGS_R_SRC_ARGUMENTS_H_
#define BINDINGS_R_SRC_ARGUMENTS_H_

#if __has_include(<Rcpp.h>)
#include <string>

#include "entries.h"  // NOLINT(build/include_subdir)

namespace binding {

namespace gpu = stan::math::gpu;
namespace graph = gpu::detail::graph;
using entries::view;
using entries::wrap;
using gpu::matrix_gpu;
using Rcpp::List;
inline constexpr auto Lower = gpu::TriangularViewGPU::Lower;

/** They convert to the types that are asked for. */
struct arguments {
  view matrix(int i) const { return entries::on_device(all[i]); }
  double number(int i) const { return Rcpp::as<double>(all[i]); }
  std::string text(int i) const { return Rcpp::as<std::string>(all[i]); }
  Eigen::MatrixXd on_host(int i) const {
    SEXP x = all[i];
    return Eigen::MatrixXd::Map(REAL(x), Rf_nrows(x), Rf_ncols(x));
  }

  /** A matrix, a column or a number, repeated to the shape of `like`. */
  gpu::array_gpu<double> spread(int i, const view& like) const {
    const view A = matrix(i);
    return A.size() == like.size()
               ? A.array()
               : rep_matrix(A, like.rows(), like.cols()).array();
  }

  List all;
};

inline SEXP to_host(const view& A) { return entries::download(A); }

inline Rcpp::NumericMatrix to_r(const Eigen::MatrixXd& A) {
  return {static_cast<int>(A.rows()), static_cast<int>(A.cols()), A.data()};
}

}  // namespace binding

#endif
#endif  // BINDINGS_R_SRC_ARGUMENTS_H_
