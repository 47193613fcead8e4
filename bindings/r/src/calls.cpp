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

#include "processes.h"  // NOLINT(build/include_subdir)
#include "stan/math/gpu/expr/operations/by_name.hpp"

namespace binding {

namespace {

/** Entries that were read from a file need no device for this. */
SEXP download(const arguments& a) {
  SEXP x = a.all[0];
  if (entries::is_uploaded(x)) return to_host(a.matrix(0));
  return Rcpp::NumericMatrix(Rf_nrows(x), Rf_ncols(x), REAL_RO(x));
}

/** From an operation's name, a matrix with the result's shape, and operands. */
SEXP entrywise(const arguments& a) {
  const auto* f = graph::find_operation(a.text(0));
  const gpu::detail::operation op(f->name);
  const view like = a.matrix(1);
  std::vector<gpu::detail::ad::term<double>> operands;
  for (int i = 2; i < a.all.size(); ++i)
    operands.push_back(gpu::detail::term_of<double>(a.spread(i, like)));
  return wrap(
      gpu::array_gpu<double>(gpu::detail::ad::term<double>(*f, operands).root())
          .matrix());
}

SEXP arities(const arguments& /*none*/) {
  std::map<std::string, int> all;
  for (const graph::primitive* f : graph::named_operations)
    all[f->name] = static_cast<int>(f->arity());
  return Rcpp::wrap(all);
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
    {"max", [](const arguments& a) { return Rcpp::wrap(max(a.matrix(0))); }},
    {"norm2",
     [](const arguments& a) { return Rcpp::wrap(norm2(a.matrix(0))); }},
    {"arities", arities},
    {"entrywise", entrywise},
    {"with_diagonal", with_diagonal},
    {"solve", solve},
    {"qr_solve", qr_solve},
    {"eigen", eigen},
    {"svd", svd},
    {"determinant", determinant},
    {"triangular_solve", triangular_solve},
    {"room", room},
    {"neighbours", neighbours},
    {"gp_gradient", gp_gradient},
    {"gp_posterior", gp_posterior},
    {"gp_whitened", gp_whitened},
    {"gp_coloured", gp_coloured},
    {"gp_precisions", gp_precisions},
    {"gp_draws", gp_draws},
    {"laplace_gradient", laplace_gradient},
    {"laplace_mode", laplace_mode}};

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

}  // namespace binding

extern "C" void R_init_stanmathgpu(DllInfo* package) {
  static const std::array<R_CallMethodDef, 2> routines = {
      {{"call", reinterpret_cast<DL_FUNC>(binding::call), 2},
       {nullptr, nullptr, 0}}};
  R_registerRoutines(package, nullptr, routines.data(), nullptr, nullptr);
  R_useDynamicSymbols(package, FALSE);
  entries::register_type(package);
  binding::gpu::detail::caller_needs_fp64 = true;
}
#endif
