// The functions of terms that Python calls by name.
#ifndef BINDINGS_PYTHON_FUNCTIONS_HPP_
#define BINDINGS_PYTHON_FUNCTIONS_HPP_

#if __has_include(<nanobind/nanobind.h>)
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "bindings/python/common.hpp"

namespace binding {

template <typename T>
using term = gpu::basic_var_gpu<T>;
template <typename T>
using terms = std::vector<term<T>>;

template <typename T>
struct function {
  std::size_t arity;
  std::function<term<T>(const terms<T>&)> call;
};

template <typename T>
using functions = std::map<std::string, function<T>>;

template <typename T, typename F, std::size_t... K>
auto taking(const char* name, F f, std::index_sequence<K...> /*each*/) {
  const auto call = [f](const terms<T>& x) { return term<T>(f(x.at(K)...)); };
  return std::pair(name, function<T>{sizeof...(K), call});
}

/** A constant's formula joins its reduction. */
template <typename T, typename F>
auto reducing(const char* name, F f) {
  const auto call = [f](const term<T>& x) {
    const auto formula = in_formula(x);
    return formula.is_var() || formula.is_number()
               ? f(x)
               : term<T>(f(gpu::array_gpu<T>(formula.root())));
  };
  return taking<T>(name, call, std::make_index_sequence<1>());
}

#define CALLING(name) [](const auto&... x) { return gpu::name(x...); }
#define ENTRY(name, arity) \
  taking<T>(#name, CALLING(name), std::make_index_sequence<arity>())
#define REDUCTION(name) reducing<T>(#name, CALLING(name))

template <typename T>
const functions<T>& of_matrices() {
  static const functions<T> all = {REDUCTION(rowwise_sum),
                                   REDUCTION(rowwise_max),
                                   REDUCTION(rowwise_min),
                                   REDUCTION(rowwise_log_sum_exp),
                                   REDUCTION(colwise_sum),
                                   REDUCTION(colwise_max),
                                   REDUCTION(colwise_min),
                                   REDUCTION(colwise_log_sum_exp),
                                   ENTRY(sum, 1),
                                   ENTRY(norm2, 1),
                                   ENTRY(transpose, 1),
                                   ENTRY(diag_matrix, 1),
                                   ENTRY(add_diag, 2),
                                   ENTRY(multiply, 2),
                                   ENTRY(append_row, 2),
                                   ENTRY(append_col, 2),
                                   ENTRY(cholesky_decompose, 1),
                                   ENTRY(inverse, 1),
                                   ENTRY(determinant, 1),
                                   ENTRY(log_determinant, 1),
                                   ENTRY(mdivide_left, 2),
                                   ENTRY(mdivide_left_tri_low, 2),
                                   ENTRY(mdivide_right_tri_low, 2),
                                   ENTRY(qr_thin_Q, 1),
                                   ENTRY(qr_thin_R, 1),
                                   ENTRY(eigenvalues_sym, 1),
                                   ENTRY(eigenvectors_sym, 1),
                                   ENTRY(singular_values, 1),
                                   ENTRY(svd_U, 1),
                                   ENTRY(svd_V, 1),
                                   ENTRY(generalized_inverse, 1)};
  return all;
}

/** The densities that take some argument as a whole. */
template <typename T>
const functions<T>& joint_densities() {
  static const functions<T> all = {ENTRY(categorical_lpmf, 2),
                                   ENTRY(categorical_logit_lpmf, 2),
                                   ENTRY(multinomial_lpmf, 2),
                                   ENTRY(multinomial_logit_lpmf, 2),
                                   ENTRY(dirichlet_lpdf, 2),
                                   ENTRY(ordered_logistic_lpmf, 3),
                                   ENTRY(ordered_probit_lpmf, 3),
                                   ENTRY(multi_normal_lpdf, 3),
                                   ENTRY(multi_normal_cholesky_lpdf, 3),
                                   ENTRY(multi_student_t_lpdf, 4),
                                   ENTRY(multi_student_t_cholesky_lpdf, 4),
                                   ENTRY(multi_gp_lpdf, 3),
                                   ENTRY(multi_gp_cholesky_lpdf, 3),
                                   ENTRY(matrix_normal_prec_lpdf, 4),
                                   ENTRY(wishart_lpdf, 3),
                                   ENTRY(inv_wishart_lpdf, 3)};
  return all;
}

#define UNIVARIATE(name, distribution, part)                              \
  all.insert(taking<T>(                                                   \
      #name, CALLING(pointwise::name),                                    \
      std::make_index_sequence<sizeof(gpu::detail::graph::distribution) / \
                               sizeof(gpu::detail::graph::node)>()))

/** Each gives a value for each entry. */
template <typename T>
const functions<T>& pointwise_densities() {
  static const functions<T> table = [] {
    functions<T> all;
    STAN_MATH_GPU_EACH_UNIVARIATE(UNIVARIATE);
    return all;
  }();
  return table;
}

#undef CALLING
#undef ENTRY
#undef REDUCTION
#undef UNIVARIATE

}  // namespace binding

#endif
#endif  // BINDINGS_PYTHON_FUNCTIONS_HPP_
