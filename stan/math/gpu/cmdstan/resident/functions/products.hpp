// Stan's products and quadratic forms.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_PRODUCTS_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_PRODUCTS_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include "stan/math/gpu/cmdstan/resident/algebra.hpp"
#include "stan/math/gpu/cmdstan/resident/argument.hpp"
#include "stan/math/gpu/cmdstan/resident/functions/entrywise.hpp"

namespace stan::math::gpu::detail::resident::functions {

inline outcome multiply(const arguments& a) {
  const argument &A = a[0], &B = a[1];
  if (A.kind == form::number || B.kind == form::number)
    return entrywise("elt_multiply")(a);
  if (!a.suit_device(A.rows, B.cols, 2.0 * A.size() * B.cols, 4)) return {};
  return resident::multiply(A.on_device(), B.on_device());
}

inline outcome tcrossprod(const arguments& a) {
  if (!a.suit_device(a[0].rows, a[0].rows, 1.0 * a[0].size() * a[0].rows))
    return {};
  return outer_square(a[0].on_device());
}

inline outcome crossprod(const arguments& a) {
  if (!a.suit_device(a[0].cols, a[0].cols, 1.0 * a[0].size() * a[0].cols))
    return {};
  return outer_square(resident::transpose(a[0].on_device()));
}

inline outcome multiply_lower_tri_self_transpose(const arguments& a) {
  if (!a.suit_device(a[0].rows, a[0].rows, 1.0 * a[0].size() * a[0].rows))
    return {};
  return outer_square(lower_part(a[0].on_device()));
}

/** The vector v down each column of a matrix like A. */
inline term down_columns(const variable& v, const argument& A) {
  require(v.value.size() == A.rows);
  return repeat(as_column(v), A.rows, A.cols);
}

inline term along_rows(const variable& v, const argument& A) {
  require(v.value.size() == A.cols);
  return repeat(resident::transpose(as_column(v)), A.rows, A.cols);
}

inline bool scaling_suits(const arguments& a, const argument& A) {
  return a.suit_device(A.rows, A.cols, 4.0 * A.size());
}

inline outcome diag_pre_multiply(const arguments& a) {
  if (!scaling_suits(a, a[1])) return {};
  return down_columns(a[0].on_device(), a[1]) * a[1].formula();
}

inline outcome diag_post_multiply(const arguments& a) {
  if (!scaling_suits(a, a[0])) return {};
  return a[0].formula() * along_rows(a[1].on_device(), a[0]);
}

inline outcome quad_form_diag(const arguments& a) {
  if (!scaling_suits(a, a[0])) return {};
  const variable v = a[1].on_device();
  return down_columns(v, a[0]) * along_rows(v, a[0]) * a[0].formula();
}

/** For B^T A B, where A and B are the last two arguments. */
inline bool form_suits(const arguments& a, index order) {
  const argument &A = a[a.size() - 2], &B = a[a.size() - 1];
  return A.rows == A.cols &&
         a.suit_device(order, order, 2.0 * (A.size() + B.size()) * B.cols, 4);
}

/** The trace of B^T A B. */
inline scalar trace_of_form(const variable& A, const variable& B) {
  return resident::sum(term(B) * resident::multiply(A, B));
}

inline outcome trace_quad_form(const arguments& a) {
  if (!form_suits(a, 1)) return {};
  return term(trace_of_form(a[0].on_device(), a[1].on_device()));
}

/** The trace of D B^T A B. */
inline outcome trace_gen_quad_form(const arguments& a) {
  if (!form_suits(a, 1) || a[0].rows != a[0].cols) return {};
  const variable B = a[2].on_device();
  return term(resident::sum(
      term(resident::multiply(B, resident::transpose(a[0].on_device()))) *
      resident::multiply(a[1].on_device(), B)));
}

template <bool Symmetric>
outcome quadratic_form(const arguments& a) {
  if (!form_suits(a, a[1].cols)) return {};
  const variable A = a[0].on_device(), B = a[1].on_device();
  if (Symmetric) require_symmetric(A);
  if (a[1].kind == form::column) return term(trace_of_form(A, B));
  const variable C =
      resident::multiply(resident::transpose(B), resident::multiply(A, B));
  return Symmetric ? symmetric_part(C) : C;
}

inline outcome quad_form(const arguments& a) {
  return quadratic_form<false>(a);
}
inline outcome quad_form_sym(const arguments& a) {
  return quadratic_form<true>(a);
}

/** The first and last arguments' products, summed along rows or columns. */
inline outcome dot_products(const arguments& a, axis each) {
  const argument &A = a[0], &B = a[a.size() - 1];
  if (!a.suit_device(each == axis::row ? A.rows : A.cols, 1, 4.0 * A.size(), 3))
    return {};
  const term x = A.formula();
  const variable C = (x * (a.size() == 1 ? x : B.formula())).evaluate();
  return row_sums(each == axis::row ? C : resident::transpose(C));
}

inline outcome rows_dot_product(const arguments& a) {
  return dot_products(a, axis::row);
}
inline outcome rows_dot_self(const arguments& a) {
  return dot_products(a, axis::row);
}
inline outcome columns_dot_product(const arguments& a) {
  return dot_products(a, axis::column);
}
inline outcome columns_dot_self(const arguments& a) {
  return dot_products(a, axis::column);
}

}  // namespace stan::math::gpu::detail::resident::functions

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_FUNCTIONS_PRODUCTS_HPP_
