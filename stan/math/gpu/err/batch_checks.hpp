#ifndef STAN_MATH_GPU_ERR_BATCH_CHECKS_HPP_
#define STAN_MATH_GPU_ERR_BATCH_CHECKS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cmath>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/err/deferred_checks.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* batch_checks_source =
#include "stan/math/gpu/err/batch_checks.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* find_offence_source =
#include "stan/math/gpu/err/find_offence.cl"
    ;  // NOLINT(whitespace/semicolon)

/** A formula that may call batch_checks.cl. */
template <typename T>
formula<T> with_checks(formula<T> f) {
  return f.calling(status_source).calling(batch_checks_source);
}

/** "A[3]", or "A" for a matrix that all items share. */
template <typename T>
std::string item_name(const char* name, const view<T>& A, index item) {
  return A.is_batch() ? text(name, "[", item, "]") : name;
}

/** A column with the first row, from 1, in which a formula of a batch's columns
 * is not 0; or else 0. */
template <typename T>
view<T> first_offences(stream& on, const formula<T>& offence, index count) {
  const index rows = offence.views().front().rows;
  const view<T> flags = allocate_items<T>(on, count, rows, 1);
  view<T> firsts = allocate<T>(on, count, 1);
  map(on, flags, with_checks(offence), 4 * rows);
  map(on, firsts.transpose().batch_of_columns(),
      with_checks<T>({"first_flagged(view(data0, X0))", flags}), rows);
  return firsts;
}

/** Adds checks of every item of a batch. Each takes one launch, and looks for
 * the item only if there is one. */
template <typename T>
class batch_checks : public deferred_checks<T> {
 public:
  batch_checks(stream& on, index count)
      : deferred_checks<T>(on), count_(count) {}

  /** That a formula of columns is 0 in all rows; else `blame(item, row)`. */
  void require_no_row(const formula<T>& offence,
                      std::function<void(index, index)> blame) {
    stream& on = this->on();
    const index rows = offence.views().front().rows;
    const formula<T> f = with_checks(offence);
    kernel& k = kernel_for(on, f.spec("find_offence", find_offence_source,
                                      on.device().group, count_));
    launch_in_pieces(on, k, ceil_div(count_ * rows, k.group),
                     4 * rows * k.group, this->word(), narrow(rows),
                     narrow(count_), f);
    this->judge([this, offence, blame = std::move(blame)] {
      if (this->status().is_suspect == 0) return;
      const std::vector<T> firsts =
          download(this->on(), first_offences(this->on(), offence, count_));
      for (index item = 0; item < count_; ++item) {
        if (firsts[item] != 0)
          return blame(item, static_cast<index>(firsts[item]) - 1);
      }
    });
  }

  void require_finite_items(const char* name, const view<T>& v) {
    require_no_row({is_not_finite, v}, [this, name, v](index item, index) {
      diagnose_not_finite(this->on(), item_name(name, v, item).c_str(),
                          v.item(item));
    });
  }

  /** That lower triangles are finite, and have no zero on their diagonals. */
  void require_regular_items(const char* name, const view<T>& L) {
    require_no_row({"x0 != 0 && row_is_finite(view(data1, X1), i) ? 0 : 1",
                    L.diagonal(), L},
                   [this, name, L](index item, index row) {
                     const std::string called = item_name(name, L, item);
                     diagnose_not_finite(this->on(), called.c_str(),
                                         L.item(item));
                     fail_zero_diagonal(called.c_str(), row, L.rows);
                   });
  }

  /** That each L(j, j)^2, of the factors of A, is above `tolerance` A(j, j). */
  void require_definite_items(const char* name, const view<T>& A,
                              const view<T>& L, double tolerance) {
    require_no_row({"isfinite(x0) && x0 > s0 * sqrt(x1) ? 0 : 1", L.diagonal(),
                    A.diagonal(), std::sqrt(tolerance)},
                   [&on = this->on(), name, A, L](index item, index row) {
                     const std::string called = item_name(name, A, item);
                     const view<T> bad = A.item(item);
                     diagnose_not_finite(on, called.c_str(), bad);
                     diagnose_asymmetry(on, called.c_str(), bad,
                                        asymmetry_floor(largest_magnitude(
                                            on, bad.diagonal())));
                     const T pivot = download_entry(on, L.item(item), row, row);
                     if (is_finite(pivot) && pivot > 0)
                       fail_rounded_pivot(called.c_str(), row, A.rows);
                     fail_pivot(called.c_str(), "not positive definite", row,
                                A.rows, pivot);
                   });
  }

  /**
   * That the pivots of A's packed factors are finite and, if `tolerance` is not
   * 0, above that part of the terms that made them.
   */
  void require_lu_items(const view<T>& A, const view<T>& LU, double tolerance) {
    require_no_row({"isfinite(x0) && (s0 == 0 || fabs(x0) > "
                    "lu_terms(view(data1, X1), i, s0)) ? 0 : 1",
                    LU.diagonal(), LU, tolerance},
                   [&on = this->on(), A, LU](index item, index row) {
                     const std::string called = item_name("A", A, item);
                     diagnose_not_finite(on, called.c_str(), A.item(item));
                     const T pivot =
                         download_entry(on, LU.item(item), row, row);
                     if (!is_finite(pivot))
                       fail_overflow(called.c_str(), row, A.rows);
                     if (pivot != 0)
                       fail_rounded_pivot(called.c_str(), row, A.rows);
                     fail_pivot(called.c_str(), "singular", row, A.rows, pivot);
                   });
  }

 private:
  index count_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_ERR_BATCH_CHECKS_HPP_
