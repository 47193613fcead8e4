// Stan's products and quadratic forms.
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include "stan/math/gpu/cmdstan/compiled/require.hpp"

namespace stan::math::gpu::detail::resident::functions {

outcome multiply(const arguments& a) {
  const argument &A = a[0], &B = a[1];
  const entrywise scaling = {"elt_multiply"};
  if (A.kind == form::number || B.kind == form::number) return scaling(a);
  if (!a.suit_device(A.rows, B.cols, 2.0 * A.size() * B.cols, 4)) return {};
  return ad::multiply(A.on_device(), B.on_device());
}

outcome tcrossprod(const arguments& a) {
  if (!a.suit_device(a[0].rows, a[0].rows, 1.0 * a[0].size() * a[0].rows))
    return {};
  return outer_square(a[0].on_device());
}

outcome crossprod(const arguments& a) {
  if (!a.suit_device(a[0].cols, a[0].cols, 1.0 * a[0].size() * a[0].cols))
    return {};
  return outer_square(ad::transpose(a[0].on_device()));
}

outcome multiply_lower_tri_self_transpose(const arguments& a) {
  if (!a.suit_device(a[0].rows, a[0].rows, 1.0 * a[0].size() * a[0].rows))
    return {};
  return outer_square(lower_part(a[0].on_device()));
}

inline bool scaling_suits(const arguments& a, const argument& A) {
  return a.suit_device(A.rows, A.cols, 4.0 * A.size());
}

outcome diag_pre_multiply(const arguments& a) {
  if (!scaling_suits(a, a[1])) return {};
  return scale_rows(a[0].on_device(), a[1].lazy());
}

outcome diag_post_multiply(const arguments& a) {
  if (!scaling_suits(a, a[0])) return {};
  return scale_columns(a[0].lazy(), a[1].on_device());
}

outcome quad_form_diag(const arguments& a) {
  if (!scaling_suits(a, a[0])) return {};
  const variable v = a[1].on_device();
  return scale_rows(v, scale_columns(a[0].lazy(), v));
}

/** For B^T A B, where A and B are the last two arguments. */
inline bool form_suits(const arguments& a, index order) {
  const argument &A = a[a.size() - 2], &B = a[a.size() - 1];
  return A.rows == A.cols &&
         a.suit_device(order, order, 2.0 * (A.size() + B.size()) * B.cols, 4);
}

outcome trace_quad_form(const arguments& a) {
  if (!form_suits(a, 1)) return {};
  return term(trace_of_form(a[0].on_device(), a[1].on_device()));
}

/** The trace of D B^T A B. */
outcome trace_gen_quad_form(const arguments& a) {
  if (!form_suits(a, 1) || a[0].rows != a[0].cols) return {};
  const variable B = a[2].on_device();
  return term(
      ad::sum(expression(ad::multiply(B, ad::transpose(a[0].on_device()))) *
              ad::multiply(a[1].on_device(), B)));
}

template <bool Symmetric>
outcome quadratic_form(const arguments& a) {
  if (!form_suits(a, a[1].cols)) return {};
  const variable A = a[0].on_device(), B = a[1].on_device();
  if (Symmetric) require_symmetric(A);
  if (a[1].kind == form::column) return term(trace_of_form(A, B));
  const variable C = ad::multiply(ad::transpose(B), ad::multiply(A, B));
  return Symmetric ? symmetric_part(C) : C;
}

outcome quad_form(const arguments& a) { return quadratic_form<false>(a); }
outcome quad_form_sym(const arguments& a) { return quadratic_form<true>(a); }

/** The first and last arguments' products, summed along rows or columns. */
inline outcome dot_products(const arguments& a, axis each) {
  const argument &A = a[0], &B = a[a.size() - 1];
  if (!a.suit_device(each == axis::row ? A.rows : A.cols, 1, 4.0 * A.size(), 3))
    return {};
  const expression x = A.lazy();
  const expression C = x * (a.size() == 1 ? x : B.lazy());
  return row_sums(each == axis::row ? C : ad::transpose(C.evaluate()));
}

outcome rows_dot_product(const arguments& a) {
  return dot_products(a, axis::row);
}
outcome rows_dot_self(const arguments& a) { return dot_products(a, axis::row); }
outcome columns_dot_product(const arguments& a) {
  return dot_products(a, axis::column);
}
outcome columns_dot_self(const arguments& a) {
  return dot_products(a, axis::column);
}

}  // namespace stan::math::gpu::detail::resident::functions

#endif  // STAN_MATH_GPU_IN_STAN
