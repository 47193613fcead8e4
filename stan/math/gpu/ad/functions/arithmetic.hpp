// Arithmetic and products of variables. Each function means what its namesake
// for matrices does, and takes a matrix, a formula or a number beside a
// variable.
#ifndef STAN_MATH_GPU_AD_FUNCTIONS_ARITHMETIC_HPP_
#define STAN_MATH_GPU_AD_FUNCTIONS_ARITHMETIC_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <stdexcept>
#include <type_traits>

#include "stan/math/gpu/ad/var_gpu.hpp"

namespace stan::math::gpu {

namespace detail {

/** Enables an operator that means linear algebra. */
template <typename... X>
using if_var_matrices =
    std::enable_if_t<!(is_formula<X> || ...), if_vars<X...>>;

template <typename X>
bool is_a_number(const X& x) {
  if constexpr (is_var<X>) {
    return x.size() == 1;
  } else {
    return std::is_arithmetic_v<X>;
  }
}

}  // namespace detail

/** A + B. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> add(const X& A, const Y& B) {
  return detail::entrywise("add", detail::graph::add, A, B);
}

/** A - B. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> subtract(const X& A, const Y& B) {
  return detail::entrywise("subtract", detail::graph::subtract, A, B);
}

/** The products of matching entries. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> elt_multiply(const X& A, const Y& B) {
  return detail::entrywise("elt_multiply", detail::graph::elt_multiply, A, B);
}

/** The quotients of matching entries. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> elt_divide(const X& A, const Y& B) {
  return detail::entrywise("elt_divide", detail::graph::divide, A, B);
}

/** A B, or a number times a matrix. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> multiply(const X& A, const Y& B) {
  const detail::operation op("multiply");
  if (detail::is_a_number(A) || detail::is_a_number(B))
    return gpu::elt_multiply(A, B);
  return detail::on_variables(
      "multiply", detail::ad::lazy_product<detail::precision_of<X, Y>>, A, B);
}

/** A over the number B. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> divide(const X& A, const Y& B) {
  const detail::operation op("divide");
  if constexpr (!std::is_arithmetic_v<Y>) {
    if (!detail::is_a_number(B))
      detail::fail<std::invalid_argument>("the divisor is ", detail::shape(B),
                                          ", but must be a number. elt_divide "
                                          "and array() divide entry by entry");
  }
  return gpu::elt_divide(A, B);
}

/** add(A, B). */
template <typename X, typename Y, detail::if_var_matrices<X, Y> = 0>
detail::var_for<X, Y> operator+(const X& A, const Y& B) {
  return gpu::add(A, B);
}

/** subtract(A, B). */
template <typename X, typename Y, detail::if_var_matrices<X, Y> = 0>
detail::var_for<X, Y> operator-(const X& A, const Y& B) {
  return gpu::subtract(A, B);
}

/** multiply(A, B). */
template <typename X, typename Y, detail::if_var_matrices<X, Y> = 0>
detail::var_for<X, Y> operator*(const X& A, const Y& B) {
  return gpu::multiply(A, B);
}

/** divide(A, B). */
template <typename X, typename Y, detail::if_var_matrices<X, Y> = 0>
detail::var_for<X, Y> operator/(const X& A, const Y& B) {
  return gpu::divide(A, B);
}

/** The negative of A. */
template <typename T>
basic_var_gpu<T> operator-(const basic_var_gpu<T>& A) {
  return detail::entrywise("operator-", detail::graph::minus, A);
}

/** A A^T. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> multiply_transpose(const M<T>& A) {
  return detail::on_variables("multiply_transpose", detail::ad::outer_square<T>,
                              A);
}

/** A A^T. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> tcrossprod(const M<T>& A) {
  return detail::on_variables("tcrossprod", detail::ad::outer_square<T>, A);
}

/** A^T A. */
template <template <typename> class M, typename T, detail::if_vars<M<T>> = 0>
basic_var_gpu<T> crossprod(const M<T>& A) {
  return detail::on_variables(
      "crossprod", [](const auto& a) { return outer_square(transpose(a)); }, A);
}

/** B^T A B. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> quad_form(const X& A, const Y& B) {
  return detail::on_variables(
      "quad_form",
      [](const auto& a, const auto& b) {
        detail::require_square("A", a);
        return multiply(transpose(b), multiply(a, b));
      },
      A, B);
}

/** The trace of B^T A B. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> trace_quad_form(const X& A, const Y& B) {
  return detail::on_variables(
      "trace_quad_form", detail::ad::trace_of_form<detail::precision_of<X, Y>>,
      A, B);
}

/** diag(v) A. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> diag_pre_multiply(const X& v, const Y& A) {
  const detail::operation op("diag_pre_multiply");
  using T = detail::precision_of<X, Y>;
  return basic_var_gpu<T>(
      scale_rows(detail::variable_of<T>(v), detail::term_of<T>(A)));
}

/** A diag(v). */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> diag_post_multiply(const X& A, const Y& v) {
  const detail::operation op("diag_post_multiply");
  using T = detail::precision_of<X, Y>;
  return basic_var_gpu<T>(
      scale_columns(detail::term_of<T>(A), detail::variable_of<T>(v)));
}

/** diag(v) A diag(v). */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> quad_form_diag(const X& A, const Y& v) {
  const detail::operation op("quad_form_diag");
  const detail::var_for<X, Y> scales = v;
  return gpu::diag_pre_multiply(scales, gpu::diag_post_multiply(A, scales));
}

/** A^T diag(w) A. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> weighted_crossprod(const X& A, const Y& w) {
  const detail::operation op("weighted_crossprod");
  using T = detail::precision_of<X, Y>;
  const auto a = detail::variable_of<T>(A);
  return basic_var_gpu<T>(symmetric_part(multiply(
      transpose(a),
      detail::ad::scale_rows<T>(detail::variable_of<T>(w), a).evaluate())));
}

/** A with a number or a vector added to its diagonal. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> add_diag(const X& A, const Y& v) {
  const detail::operation op("add_diag");
  using T = detail::precision_of<X, Y>;
  detail::ad::term<T> x = detail::term_of<T>(v);
  if (!x.is_number()) {
    detail::require_vector("v", x, (std::min)(A.rows(), A.cols()));
    if (x.cols() != 1) x = transpose(x.evaluate());
  }
  return basic_var_gpu<T>(plus_diagonal(detail::variable_of<T>(A), x));
}

/** A with its diagonal multiplied by the number B. */
template <typename X, typename Y, detail::if_vars<X, Y> = 0>
detail::var_for<X, Y> diagonal_multiply(const X& A, const Y& B) {
  return detail::on_variables(
      "diagonal_multiply",
      [](const auto& a, const auto& b) {
        return with_diagonal(
            a, (detail::ad::term(diagonal(a)) * detail::ad::term(b).as_number())
                   .evaluate());
      },
      A, B);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::add;
using gpu::add_diag;
using gpu::crossprod;
using gpu::diag_post_multiply;
using gpu::diag_pre_multiply;
using gpu::diagonal_multiply;
using gpu::divide;
using gpu::elt_divide;
using gpu::elt_multiply;
using gpu::multiply;
using gpu::multiply_transpose;
using gpu::quad_form;
using gpu::quad_form_diag;
using gpu::subtract;
using gpu::tcrossprod;
using gpu::trace_quad_form;
using gpu::weighted_crossprod;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_FUNCTIONS_ARITHMETIC_HPP_
