// The library's functions for .Call. The package's R files give them base R's
// arguments and results.
#if __has_include(<Rcpp.h>)
#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <numeric>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

#include "entries.h"  // NOLINT(build/include_subdir)
#include "stan/math/gpu/expr/operations/by_name.hpp"

namespace {

namespace gpu = stan::math::gpu;
namespace cov = gpu::cov;
using entries::view;
using entries::wrap;
using gpu::matrix_gpu;
using Rcpp::List;
constexpr auto Lower = gpu::TriangularViewGPU::Lower;

/** A call's arguments, as the types that are asked for. */
struct arguments {
  view matrix(int i) const { return entries::on_device(all[i]); }
  double number(int i) const { return Rcpp::as<double>(all[i]); }
  std::string text(int i) const { return Rcpp::as<std::string>(all[i]); }
  Eigen::VectorXd vector(int i) const {
    return Eigen::VectorXd::Map(REAL(all[i]), XLENGTH(all[i]));
  }

  /** A matrix, a column or a number, repeated to the shape of `like`. */
  gpu::array_gpu<double> spread(int i, const view& like) const {
    const view A = matrix(i);
    return A.size() == like.size()
               ? A.array()
               : rep_matrix(A, like.rows(), like.cols()).array();
  }

  /** From a kernel's name, and alpha, the length scales and sigma. */
  cov::function covariance() const {
    const std::map<std::string,
                   cov::function (*)(double, const cov::length_scale&)>
        kernels = {{"exp_quad", cov::exp_quad},
                   {"exponential", cov::exponential},
                   {"matern32", cov::matern32},
                   {"matern52", cov::matern52}};
    const Eigen::VectorXd p = vector(1);
    return kernels.at(text(0))(
        p(0), p.size() == 3 ? cov::length_scale(p(1))
                            : cov::length_scale(p.segment(1, p.size() - 2)));
  }
  double sigma() const { return vector(1).tail(1)(0); }

  List all;
};

SEXP to_host(const view& A) { return entries::download(A); }

/** Entries that were read from a file need no device for this. */
SEXP download(const arguments& a) {
  SEXP x = a.all[0];
  if (entries::is_uploaded(x)) return to_host(a.matrix(0));
  return Rcpp::NumericMatrix(Rf_nrows(x), Rf_ncols(x), REAL_RO(x));
}

SEXP arithmetic(const arguments& a) {
  const view like = a.matrix(3);
  const auto x = a.spread(1, like), y = a.spread(2, like);
  const char sign = a.text(0).at(0);
  return wrap((sign == '+'   ? x + y
               : sign == '-' ? x - y
               : sign == '*' ? x * y
               : sign == '/' ? x / y
                             : pow(x, y))
                  .matrix());
}

SEXP entrywise(const arguments& a) {
  const auto* f = gpu::detail::graph::find_operation(a.text(0));
  if (f == nullptr || f->arity() != 1)
    throw std::invalid_argument("no such function");
  return wrap(gpu::detail::entrywise(f->name, *f, a.matrix(1)));
}

SEXP with_diagonal(const arguments& a) {
  matrix_gpu A(a.matrix(0));
  A.diagonal() = a.spread(1, A.diagonal());
  return wrap(A);
}

SEXP solve(const arguments& a) {
  const gpu::lu_gpu f(a.matrix(0));
  if (f.rcond() < a.number(1)) throw std::domain_error("singular");
  return wrap(a.all.size() == 2 ? f.inverse() : f.solve(a.matrix(2)));
}

SEXP qr_solve(const arguments& a) {
  const gpu::qr_gpu f(a.matrix(0));
  const view R = f.matrixR();
  if (!(min(R.diagonal().array() /
            sqrt(rows_dot_self(R.transpose()).array())) >= a.number(1)))
    throw std::domain_error("singular");
  return wrap(f.solve(a.matrix(2)));
}

/** With falling values, as in R. */
SEXP eigen(const arguments& a) {
  const view A = a.matrix(0).triangular<Lower>();
  std::vector<int> falling(A.rows());
  std::iota(falling.rbegin(), falling.rend(), 0);
  if (a.number(1) != 0)
    return List::create(
        entries::download(gather_rows(eigenvalues_sym(A), falling)),
        R_NilValue);
  const gpu::eigen_sym_gpu f(A);
  return List::create(
      entries::download(gather_rows(f.eigenvalues(), falling)),
      Rcpp::RObject(wrap(
          gather_rows(f.eigenvectors().transpose(), falling).transpose())));
}

/** The first `count` orthonormal columns, with more than U has if need be. */
Rcpp::RObject columns(const view& U, double count) {
  const auto wanted = static_cast<Eigen::Index>(count);
  if (wanted <= U.cols()) return wrap(U.block(0, 0, U.rows(), wanted));
  const matrix_gpu rest(
      Eigen::MatrixXd::Identity(U.rows(), wanted).rightCols(wanted - U.cols()));
  return wrap(append_col(U, gpu::qr_gpu(U).apply_Q(rest)));
}

SEXP svd(const arguments& a) {
  if (a.number(1) + a.number(2) == 0)
    return List::create(entries::download(singular_values(a.matrix(0))));
  const gpu::svd_gpu f(a.matrix(0));
  return List::create(entries::download(f.singular_values()),
                      columns(f.matrixU(), a.number(1)),
                      columns(f.matrixV(), a.number(2)));
}

SEXP gp_gradient(const arguments& a) {
  const auto g = gp_log_marginal_gradient(a.covariance(), a.matrix(2),
                                          a.matrix(3), a.sigma());
  return List::create(g.value, Rcpp::NumericVector(g.d_parameters.data(),
                                                   g.d_parameters.data() +
                                                       g.d_parameters.size()));
}

SEXP gp_posterior(const arguments& a) {
  const auto p = gp_predict(a.covariance(), a.matrix(2), a.matrix(3), a.sigma(),
                            a.matrix(4));
  return to_host(append_col(p.mean, p.variance));
}

SEXP determinant(const arguments& a) {
  const auto det = gpu::detail::determinant_of("determinant", a.matrix(0));
  return Rcpp::NumericVector::create(det.log_abs(), det.sign());
}

SEXP triangular_solve(const arguments& a) {
  const view A = a.matrix(0), B = a.matrix(1);
  return wrap(a.number(2) != 0
                  ? gpu::mdivide_left_tri<gpu::TriangularViewGPU::Upper>(A, B)
                  : mdivide_left_tri_low(A, B));
}

const std::map<std::string, SEXP (*)(const arguments&)> functions = {
    {"device",
     [](const arguments&) {
       return Rcpp::wrap(gpu::opencl_context.description());
     }},
    {"upload", [](const arguments& a) { return wrap(a.matrix(0)); }},
    {"download", download},
    {"t", [](const arguments& a) { return wrap(a.matrix(0).transpose()); }},
    {"diagonal",
     [](const arguments& a) { return to_host(a.matrix(0).diagonal()); }},
    {"row_sums",
     [](const arguments& a) { return to_host(rowwise_sum(a.matrix(0))); }},
    {"row_means",
     [](const arguments& a) { return to_host(rowwise_mean(a.matrix(0))); }},
    {"equals_transpose",
     [](const arguments& a) {
       const view A = a.matrix(0);
       return Rcpp::wrap(sum(A.array() != A.transpose().array()) == 0);
     }},
    {"multiply",
     [](const arguments& a) { return wrap(a.matrix(0) * a.matrix(1)); }},
    {"crossprod",
     [](const arguments& a) { return wrap(crossprod(a.matrix(0))); }},
    {"chol",
     [](const arguments& a) {
       return wrap(
           cholesky_decompose(a.matrix(0).transpose().triangular<Lower>())
               .transpose());
     }},
    {"chol2inv",
     [](const arguments& a) {
       return wrap(chol2inv(a.matrix(0).transpose()));
     }},
    {"arithmetic", arithmetic},
    {"entrywise", entrywise},
    {"with_diagonal", with_diagonal},
    {"solve", solve},
    {"qr_solve", qr_solve},
    {"eigen", eigen},
    {"svd", svd},
    {"determinant", determinant},
    {"triangular_solve", triangular_solve},
    {"gp_gradient", gp_gradient},
    {"gp_posterior", gp_posterior}};

/** R's collector does not see device memory, so it is called as that grows. */
void collect_garbage() {
  constexpr std::size_t least = std::size_t{1} << 28;
  static std::size_t limit = least;
  if (gpu::opencl_context.memory().in_use < limit) return;
  R_gc();
  const std::size_t in_use = gpu::opencl_context.memory().in_use;
  limit = in_use + std::max(least, in_use / 4);
}

/** When the device is full, garbage may be what fills it. */
SEXP call_with_memory(const std::string& name, const arguments& a) {
  if (name != "download") collect_garbage();
  try {
    return functions.at(name)(a);
  } catch (const std::system_error& error) {
    if (!gpu::detail::is_out_of_memory(error.code().value())) throw;
  }
  R_gc();
  return functions.at(name)(a);
}

SEXP call(SEXP name, SEXP given) {
  BEGIN_RCPP
  try {
    return call_with_memory(Rcpp::as<std::string>(name), {given});
  } catch (const std::domain_error& error) {
    // R's condition takes the name of the exact class.
    throw std::domain_error(error.what());
  }
  END_RCPP
}

}  // namespace

extern "C" void R_init_stanmathgpu(DllInfo* package) {
  static const std::array<R_CallMethodDef, 2> routines = {
      {{"call", reinterpret_cast<DL_FUNC>(call), 2}, {nullptr, nullptr, 0}}};
  R_registerRoutines(package, nullptr, routines.data(), nullptr, nullptr);
  R_useDynamicSymbols(package, FALSE);
  entries::register_type(package);
  gpu::detail::caller_needs_fp64 = true;
}
#endif
