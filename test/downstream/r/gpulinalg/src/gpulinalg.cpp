// BEGIN_RCPP and END_RCPP turn C++ exceptions into R errors.
#if __has_include(<RcppEigen.h>)
#include <RcppEigen.h>

#include <stan/math/gpu.hpp>

namespace {

stan::math::matrix_gpu to_device(SEXP x) {
  return stan::math::matrix_gpu(Rcpp::as<Eigen::Map<Eigen::MatrixXd>>(x));
}

SEXP to_r(const stan::math::view_gpu<double>& A) {
  return Rcpp::wrap(from_matrix_gpu(A));
}

}  // namespace

// R's factor is the upper one.
RcppExport SEXP gpu_chol(SEXP a) {
  BEGIN_RCPP
  return to_r(cholesky_decompose(to_device(a)).transpose());
  END_RCPP
}

RcppExport SEXP gpu_solve(SEXP a, SEXP b) {
  BEGIN_RCPP
  return to_r(mdivide_left(to_device(a), to_device(b)));
  END_RCPP
}

RcppExport SEXP gpu_multiply(SEXP a, SEXP b) {
  BEGIN_RCPP
  return to_r(to_device(a) * to_device(b));
  END_RCPP
}
#endif
