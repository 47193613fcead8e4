// Stan's functions that build matrices, take them apart, or sum them.
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include "stan/math/gpu/cmdstan/compiled/bridge.hpp"
#include "stan/math/gpu/fun/structure.hpp"

namespace stan::math::gpu::detail::resident::functions {

inline index integer(const argument& a) {
  return static_cast<index>(a.number.value);
}

/** For a function that reads each entry of a[0] once. */
inline bool pass_suits(const arguments& a, index rows, index cols,
                       int steps = 2) {
  return a.suit_device(rows, cols, static_cast<double>(a[0].size()), steps);
}

outcome transpose(const arguments& a) {
  if (!pass_suits(a, a[0].cols, a[0].rows, 0)) return {};
  return ad::transpose(a[0].on_device());
}

outcome to_matrix(const arguments& a) {
  if (a.size() > 1 || a[0].kind != form::matrix || a[0].where == place::host)
    return {};
  return pass_suits(a, a[0].rows, a[0].cols, 0) ? outcome(a[0].formula())
                                                : std::nullopt;
}

/** A part of a matrix that is on the device, or a large part of one that is
 * `anywhere`. */
inline outcome part_of(const arguments& a, range rows, range cols) {
  const argument& A = a[0];
  if (rows.count <= 0 || cols.count <= 0) return {};
  const bool suits = A.where == place::device ||
                     (A.where == place::anywhere && rows.count > 1 &&
                      cols.count > 1 && is_large(rows.count, cols.count) &&
                      pass_suits(a, rows.count, cols.count, 0));
  if (!suits) return {};
  require(rows.first >= 0 && rows.first + rows.count <= A.rows &&
          cols.first >= 0 && cols.first + cols.count <= A.cols);
  return resident::block(A.stored(), rows, cols);
}

outcome block(const arguments& a) {
  return part_of(a, {integer(a[1]) - 1, integer(a[3])},
                 {integer(a[2]) - 1, integer(a[4])});
}

outcome row(const arguments& a) {
  return part_of(a, {integer(a[1]) - 1, 1}, {0, a[0].cols});
}
outcome col(const arguments& a) {
  return part_of(a, {0, a[0].rows}, {integer(a[1]) - 1, 1});
}

outcome sub_row(const arguments& a) {
  return part_of(a, {integer(a[1]) - 1, 1}, {integer(a[2]) - 1, integer(a[3])});
}

outcome sub_col(const arguments& a) {
  return part_of(a, {integer(a[1]) - 1, integer(a[3])}, {integer(a[2]) - 1, 1});
}

outcome diagonal(const arguments& a) {
  if (a[0].where != place::device) return {};
  return ad::diagonal(a[0].on_device());
}

outcome trace(const arguments& a) {
  if (a[0].where != place::device) return {};
  return ad::sum(expression(ad::diagonal(a[0].on_device())));
}

outcome sum(const arguments& a) {
  if (!pass_suits(a, 1, 1)) return {};
  return ad::sum(a[0].lazy());
}

outcome mean(const arguments& a) {
  if (!pass_suits(a, 1, 1)) return {};
  return ad::constant<double>(1 / static_cast<double>(a[0].size())) *
         ad::sum(a[0].lazy());
}

outcome rep_matrix(const arguments& a) {
  const index n = integer(a[1]);
  const index rows = a[0].kind == form::column ? a[0].rows : n;
  const index cols = a[0].kind == form::number ? integer(a[2])
                     : a[0].kind == form::row  ? a[0].cols
                                               : n;
  if (rows <= 0 || cols <= 0 || !is_large(rows, cols)) return {};
  if (a[0].kind == form::number) return term(a[0].number, rows, cols);
  if (!a.suit_device(rows, cols, 5.0 * rows * cols, 0)) return {};
  return ad::repeat(a[0].on_device(), rows, cols);
}

outcome diag_matrix(const arguments& a) {
  const index n = a[0].size();
  if (!a.suit_device(n, n, 5.0 * n * n, 0)) return {};
  return ad::with_diagonal(term(0.0, n, n).evaluate(), a[0].on_device());
}

outcome identity_matrix(const arguments& a) {
  const index n = integer(a[0]);
  if (n < 0 || !a.suit_device(n, n, 5.0 * n * n, 0)) return {};
  return variable{gpu::identity(n), nullptr, true};
}

outcome add_diag(const arguments& a) {
  if (!pass_suits(a, a[0].rows, a[0].cols)) return {};
  return ad::plus_diagonal(a[0].on_device(), number_or_column(a[1]));
}

outcome symmetrize_from_lower_tri(const arguments& a) {
  if (!pass_suits(a, a[0].rows, a[0].cols)) return {};
  return symmetrized(a[0].on_device());
}

outcome append_row(const arguments& a) {
  if (!pass_suits(a, a[0].rows + a[1].rows, a[0].cols)) return {};
  return ad::append_row(a[0].on_device(), a[1].on_device());
}

outcome append_col(const arguments& a) {
  if (!pass_suits(a, a[0].rows, a[0].cols + a[1].cols)) return {};
  return ad::append_col(a[0].on_device(), a[1].on_device());
}

}  // namespace stan::math::gpu::detail::resident::functions

#endif  // STAN_MATH_GPU_IN_STAN
