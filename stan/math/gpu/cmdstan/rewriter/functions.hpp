// Which of Stan's functions have device versions, and what functions give.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_FUNCTIONS_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_FUNCTIONS_HPP_

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "stan/math/gpu/cmdstan/operation_names.hpp"
#include "stan/math/gpu/cmdstan/rewriter/types.hpp"

namespace stan::math::gpu::detail::rewriter {

/** How a result's type follows from the arguments'. */
enum class gives {
  scalar,
  column,
  row,
  matrix,
  first,
  last,
  widest,
  product,
  transposed,
  form,
  unknown
};

struct device_function {
  gives result;
  bool builds_matrices = false;  ///< from arguments that are none
};

/** Those in compiled/, less the entry-by-entry ones and the GLMs. */
inline const std::map<std::string, device_function> device_functions = {
    {"add_diag", {gives::matrix}},
    {"append_col", {gives::matrix}},
    {"append_row", {gives::matrix}},
    {"block", {gives::matrix}},
    {"check_cholesky_factor", {gives::scalar}},
    {"check_cholesky_factor_corr", {gives::scalar}},
    {"check_corr_matrix", {gives::scalar}},
    {"check_cov_matrix", {gives::scalar}},
    {"check_greater_or_equal", {gives::scalar}},
    {"check_less_or_equal", {gives::scalar}},
    {"chol2inv", {gives::matrix}},
    {"cholesky_decompose", {gives::matrix}},
    {"col", {gives::column}},
    {"columns_dot_product", {gives::row}},
    {"columns_dot_self", {gives::row}},
    {"crossprod", {gives::matrix}},
    {"determinant", {gives::scalar}},
    {"diag_matrix", {gives::matrix, true}},
    {"diag_post_multiply", {gives::matrix}},
    {"diag_pre_multiply", {gives::matrix}},
    {"diagonal", {gives::column}},
    {"eigenvalues_sym", {gives::column}},
    {"eigenvectors_sym", {gives::matrix}},
    {"generalized_inverse", {gives::matrix}},
    {"gp_dot_prod_cov", {gives::matrix, true}},
    {"gp_exp_quad_cov", {gives::matrix, true}},
    {"gp_exponential_cov", {gives::matrix, true}},
    {"gp_matern32_cov", {gives::matrix, true}},
    {"gp_matern52_cov", {gives::matrix, true}},
    {"gp_periodic_cov", {gives::matrix, true}},
    {"identity_matrix", {gives::matrix, true}},
    {"inv_wishart_lpdf", {gives::scalar}},
    {"inverse", {gives::matrix}},
    {"inverse_spd", {gives::matrix}},
    {"log_determinant", {gives::scalar}},
    {"log_determinant_spd", {gives::scalar}},
    {"mdivide_left", {gives::last}},
    {"mdivide_left_spd", {gives::last}},
    {"mdivide_left_tri_low", {gives::last}},
    {"mdivide_right", {gives::first}},
    {"mdivide_right_spd", {gives::first}},
    {"mdivide_right_tri_low", {gives::first}},
    {"mean", {gives::scalar}},
    {"multi_gp_cholesky_lpdf", {gives::scalar}},
    {"multi_gp_lpdf", {gives::scalar}},
    {"multi_normal_cholesky_lpdf", {gives::scalar}},
    {"multi_normal_cholesky_rng", {gives::column}},
    {"multi_normal_lpdf", {gives::scalar}},
    {"multi_normal_prec_lpdf", {gives::scalar}},
    {"multi_normal_rng", {gives::column}},
    {"multi_student_t_cholesky_lpdf", {gives::scalar}},
    {"multi_student_t_lpdf", {gives::scalar}},
    {"multiply", {gives::product}},
    {"multiply_lower_tri_self_transpose", {gives::matrix}},
    {"qr_thin_Q", {gives::matrix}},
    {"qr_thin_R", {gives::matrix}},
    {"quad_form", {gives::form}},
    {"quad_form_diag", {gives::matrix}},
    {"quad_form_sym", {gives::form}},
    {"rep_matrix", {gives::matrix, true}},
    {"row", {gives::row}},
    {"rows_dot_product", {gives::column}},
    {"rows_dot_self", {gives::column}},
    {"singular_values", {gives::column}},
    {"sub_col", {gives::column}},
    {"sub_row", {gives::row}},
    {"sum", {gives::scalar}},
    {"svd_U", {gives::matrix}},
    {"svd_V", {gives::matrix}},
    {"symmetrize_from_lower_tri", {gives::matrix}},
    {"tcrossprod", {gives::matrix}},
    {"to_matrix", {gives::matrix}},
    {"trace", {gives::scalar}},
    {"trace_gen_quad_form", {gives::scalar}},
    {"trace_quad_form", {gives::scalar}},
    {"transpose", {gives::transposed}},
    {"wishart_lpdf", {gives::scalar}},
};

/** Whether it is one of those whose work grows faster than their matrices. */
inline bool is_cubic(const std::string& name) {
  const auto starts = [&](const char* family) {
    return starts_with(name, family);
  };
  const auto families = {"chol",        "crossprod",  "determinant", "eigen",
                         "generalized", "inverse",    "log_det",     "mdivide",
                         "multi",       "qr",         "quad_form",   "singular",
                         "svd",         "tcrossprod", "trace_"};
  return device_functions.count(name) != 0 &&
         std::any_of(families.begin(), families.end(), starts);
}

/** Whether the device's result may differ from Stan's in its columns' signs. */
inline bool has_free_signs(const std::string& name) {
  return is_one_of(name, {"eigenvectors_sym", "svd_U", "svd_V"});
}

struct glm_function {
  const char* places;  ///< of X and of beta among the arguments
  bool is_fused;
};

inline const std::map<std::string, glm_function> glm_functions = {
    {"bernoulli_logit_glm_lpmf", {"<1, 3>", true}},
    {"bernoulli_logit_glm_rng", {"<0, 2>", false}},
    {"binomial_logit_glm_lpmf", {"<2, 4>", false}},
    {"categorical_logit_glm_lpmf", {"<1, 3>", false}},
    {"neg_binomial_2_log_glm_lpmf", {"<1, 3>", true}},
    {"normal_id_glm_lpdf", {"<1, 3>", true}},
    {"ordered_logistic_glm_lpmf", {"<1, 2>", false}},
    {"poisson_log_glm_lpmf", {"<1, 3>", true}},
};

/** Whether the table has this function of so many arguments. */
inline bool is_in_table(const std::string& name, std::size_t count) {
  const graph::primitive* op = operation_for_stan(name);
  return op != nullptr && op->arity() == count;
}

/** For any function of Stan Math. */
inline gives result_of(const std::string& name, std::size_t count) {
  if (const auto found = device_functions.find(name);
      found != device_functions.end())
    return found->second.result;
  if (is_in_table(name, count)) return gives::widest;
  if (ends_with(name, "row_vector")) return gives::row;
  if (ends_with(name, "_vector") ||
      is_one_of(name, {"softmax", "csr_matrix_times_vector"}))
    return gives::column;
  if (ends_with(name, "_lpdf") || ends_with(name, "_lpmf") ||
      is_one_of(name, {"dot_product", "dot_self", "min", "max", "sd",
                       "variance", "prod", "pi", "distance", "squared_distance",
                       "log_sum_exp", "norm1", "norm2"}))
    return gives::scalar;
  if (starts_with(name, "qr_") ||
      is_one_of(name, {"matrix_exp", "matrix_power", "csr_to_dense_matrix"}))
    return gives::matrix;
  return is_one_of(name,
                   {"head", "tail", "segment", "cumulative_sum", "reverse"})
             ? gives::first
             : gives::unknown;
}

inline stan_type result_type(const std::string& name,
                             const std::vector<stan_type>& of) {
  const auto any = [&](shape s) {
    return std::any_of(of.begin(), of.end(),
                       [&](stan_type t) { return t.is(s); });
  };
  if (of.empty()) return {shape::scalar};
  if (name == "append_row" && any(shape::column)) return {shape::column};
  if (name == "append_col" && any(shape::row)) return {shape::row};
  switch (result_of(name, of.size())) {
    case gives::scalar:
      return {shape::scalar};
    case gives::column:
      return {shape::column};
    case gives::row:
      return {shape::row};
    case gives::matrix:
      return {shape::matrix};
    case gives::first:
      return of.front();
    case gives::last:
      return of.back();
    case gives::product:
      return product_type(of.front(), of.back());
    case gives::form:
      return of.back().is(shape::column) ? stan_type{shape::scalar} : of.back();
    case gives::transposed:
      return {any(shape::row)      ? shape::column
              : any(shape::column) ? shape::row
                                   : of.front().element};
    case gives::widest:
      for (const stan_type& t : of) {
        if (!t.is(shape::scalar) && !t.is(shape::unknown)) return t;
      }
      return {any(shape::unknown) ? shape::unknown : shape::scalar};
    default:
      return {};
  }
}

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_FUNCTIONS_HPP_
