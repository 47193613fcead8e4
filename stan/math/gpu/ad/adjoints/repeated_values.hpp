// Where two eigenvalues or singular values agree to within rounding, the
// adjoint's term for their pair is 0 / 0. Its limit is 0 for a function of the
// space that their vectors span, and for a function of the values that treats
// them alike. For other functions the adjoints of the vectors and values do not
// determine it.
#ifndef STAN_MATH_GPU_AD_ADJOINTS_REPEATED_VALUES_HPP_
#define STAN_MATH_GPU_AD_ADJOINTS_REPEATED_VALUES_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

#include "stan/math/gpu/err/diagnose.hpp"
#include "stan/math/gpu/fun/formulas/functions.hpp"
#include "stan/math/gpu/fun/formulas/operators.hpp"
#include "stan/math/gpu/fun/formulas/reductions.hpp"
#include "stan/math/gpu/fun/rearrange.hpp"

namespace stan::math::gpu::detail {

/** What an adjoint does about a term that is not determined. */
enum class if_undetermined { fail, leave_out };

/** v(j) in column j, of `rows` rows. */
template <typename T>
array_gpu<T> by_column(const view_gpu<T>& v, index rows) {
  const view<T> row = view_of(v).as_column().repeat(rows).transpose();
  return access::wrap<view_gpu<T>>(row).array();
}

/** v(i) in row i of a square. */
template <typename T>
array_gpu<T> by_row(const view_gpu<T>& v) {
  return access::wrap<view_gpu<T>>(view_of(v).as_column().repeat(v.size()))
      .array();
}

/** The values of a decomposition, with how far rounding may have moved each. */
template <typename T>
class spectrum {
 public:
  /** `scales` is as in singular_triples. With none, all are the largest
   * magnitude. */
  spectrum(const view<T>& values, const view<T>& scales, if_undetermined policy)
      : values_(access::wrap<view_gpu<T>>(values)),
        checks_(policy == if_undetermined::fail && !values.empty()) {
    const double factor = 8 * roundoff<T> * std::sqrt(values.rows);
    if (scales.empty()) {
      rounding_ = array_gpu<T>(graph::filled(
          graph::number(factor * size_of(values_)), values.rows, values.cols));
    } else {
      rounding_ = factor * access::wrap<view_gpu<T>>(scales).array();
    }
  }

  /** numerator(i, j) / (value(j) + sign value(i)), or 0 where that sum is only
   * rounding. */
  array_gpu<T> over_pairs(const array_gpu<T>& numerator, int sign) const {
    return gpu::select(vanishes(sign), 0, numerator / pairs(sign));
  }

  /** numerator(i, j) / value(j), likewise. */
  array_gpu<T> over_values(const array_gpu<T>& numerator) const {
    return gpu::select(is_zero(numerator.rows()), 0,
                       numerator / by_column(values_, numerator.rows()));
  }

  /** Throws if repeated values have different adjoints. */
  void require_alike(const view_gpu<T>& values_adj) const {
    if (!checks_) return;
    const auto a = by_row(values_adj), b = by_column(values_adj, order());
    // A steep function, such as the logarithm of small values, tells them apart
    // by their rounding.
    const auto size = gpu::abs(by_row(values_)), gap = gpu::abs(pairs(-1));
    const auto most = gpu::select(size > by_row<T>(rounding_), 0.1, 1e-3);
    const auto allowed =
        gpu::select(gap == 0, 0, gpu::fmin(16 * gap / size, most));
    require_none(gpu::abs(a - b) >
                 negligible(values_adj) + allowed * gpu::abs(a));
  }

  /**
   * Throws unless the vectors of repeated values count only through the space
   * that they span. `turns` is V^T V_adj. A function of the rebuilt matrix
   * shows in the values' adjoints, unless the diagonal of `turns` hides it.
   */
  void require_span_alone(const view_gpu<T>& turns, bool may_use_values) const {
    if (!checks_) return;
    const double limit = negligible(turns);
    const auto depends_on_basis =
        gpu::abs(turns.array() - turns.transpose().array()) > limit;
    const auto may_hide =
        gpu::abs(by_row(turns.diagonal()) -
                 by_column(turns.diagonal(), order())) <= limit;
    require_none(
        depends_on_basis ||
        (may_hide && gpu::abs(turns.array()) > limit && may_use_values));
  }

  /** Throws if column j of `terms` is more than rounding beside `whole`, for a
   * singular value j of zero. */
  void require_none_at_zero(const view_gpu<T>& terms,
                            const view_gpu<T>& whole) const {
    if (checks_ && gpu::sum(is_zero(terms.rows()) &&
                            gpu::abs(terms.array()) > negligible(whole)) > 0)
      fail<std::domain_error>(
          "A has a singular value of 0, to within rounding, at which this "
          "function has no derivative");
  }

  /** How many of the values are zero but for rounding. */
  index zeros() const { return static_cast<index>(gpu::sum(is_zero(1))); }

 private:
  index order() const { return values_.size(); }

  static double size_of(const view_gpu<T>& A) {
    return A.size() == 0 ? 0 : (gpu::max)(gpu::abs(A.array()));
  }
  static double negligible(const view_gpu<T>& A) {
    return std::sqrt(roundoff<T>) * size_of(A);
  }

  array_gpu<T> pairs(int sign) const {
    return by_column(values_, order()) + sign * by_row(values_);
  }

  array_gpu<T> vanishes(int sign) const {
    return gpu::abs(pairs(sign)) <=
           gpu::fmax(by_column<T>(rounding_, order()), by_row<T>(rounding_));
  }

  array_gpu<T> is_zero(index rows) const {
    return by_column(values_, rows) <= by_column<T>(rounding_, rows);
  }

  void require_none(const array_gpu<T>& offence) const {
    const device_operation op("an adjoint");
    const basic_matrix_gpu<T> flags = vanishes(-1) && offence;
    if (const auto at =
            find_first<T>(op.on(), {"x0", view_of(flags).strictly_upper()})) {
      fail<std::domain_error>(
          "values ", row_number(at->i), " and ", row_number(at->j),
          " of A are equal to within rounding (", number(values_(at->i, 0)),
          "), so these adjoints do not determine the derivative. "
          "Differentiate a form that has no eigenvectors or singular vectors, "
          "such as a solve or a log determinant");
    }
  }

  view_gpu<T> values_;
  basic_matrix_gpu<T> rounding_;
  bool checks_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_ADJOINTS_REPEATED_VALUES_HPP_
