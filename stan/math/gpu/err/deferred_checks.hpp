#ifndef STAN_MATH_GPU_ERR_DEFERRED_CHECKS_HPP_
#define STAN_MATH_GPU_ERR_DEFERRED_CHECKS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cmath>
#include <cstring>
#include <functional>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu/core/status.hpp"
#include "stan/math/gpu/err/diagnose.hpp"
#include "stan/math/gpu/err/rounded_pivots.hpp"

namespace stan::math::gpu::detail {

/**
 * Gathers a call's checks and scalar results in one small device buffer, so
 * that the call waits once. Checks are judged in the order in which they were
 * added.
 */
template <typename T>
class deferred_checks {
 public:
  /** With space for `results` numbers. */
  explicit deferred_checks(stream& on, index results = 0)
      : on_(on), record_(allocate<T>(on, first_result + results, 1)) {}

  deferred_checks(const deferred_checks&) = delete;
  deferred_checks& operator=(const deferred_checks&) = delete;

  stream& on() const { return on_; }

  /** Where the device is to leave the results. */
  view<T> results() const { return record_.below(first_result); }
  view<T> result(index i) const { return results().row(i); }

  /** Calls `blame` at the wait, unless a formula is 0 over all its first view.
   */
  void require_none(const formula<T>& offence, std::function<void()> blame) {
    if (offence.views().front().empty()) return;
    const index place = take_place();
    sum_entries(on_, record_.row(place), offence);
    judges_.push_back([this, place, blame = std::move(blame)] {
      if (host_[place] != 0) blame();
    });
  }

  void require_finite(const char* name, const view<T>& A) {
    require_none({is_not_finite, A},
                 [this, name, A] { diagnose_not_finite(on_, name, A); });
  }

  /** That A and a column v of as many rows are finite, in one pass. */
  void require_finite_rows(const char* name, const view<T>& A,
                           const char* v_name, const view<T>& v) {
    if (A.cols == 0 || !A.is_full() || !v.is_full()) {
      require_finite(name, A);
      return require_finite(v_name, v);
    }
    require_none({"isfinite(x0) && isfinite(x1) ? 0 : 1", A, v.repeat(A.cols)},
                 [this, name, A, v_name, v] {
                   diagnose_not_finite(on_, name, A);
                   diagnose_not_finite(on_, v_name, v);
                 });
  }

  /**
   * That a triangle, which gave `solution`, is finite and has no zero on its
   * diagonal. Any other entry that is not finite shows in the solution, so the
   * triangle is not read again.
   */
  void require_regular(const char* name, const view<T>& A,
                       const view<T>& solution) {
    const auto blame = [this, name, A] {
      diagnose_not_finite(on_, name, A);
      diagnose_zero_diagonal(on_, name, A);
    };
    const view<T> d = full(on_, A.diagonal());
    if (solution.rows == d.rows && solution.cols == 1)
      return require_none(
          {"isfinite(x0) && x0 != 0 && isfinite(x1) ? 0 : 1", d, solution},
          blame);
    require_none({"isfinite(x0) && x0 != 0 ? 0 : 1", d}, blame);
    require_none({is_not_finite, solution}, blame);
  }

  /** That A is finite and symmetric. Gives the status word to measure it into.
   */
  cl_mem require_symmetric(const char* name, const view<T>& A) {
    judges_.push_back([this, name, A] {
      const T largest = from_leading_bits(status().largest);
      const auto allowed = asymmetry_floor(largest);
      if (!is_finite(largest)) diagnose_not_finite(on_, name, A);
      if (from_leading_bits(status().asymmetry) > allowed)
        diagnose_asymmetry(on_, name, A, allowed);
    });
    return word();
  }

  /** For a Cholesky factorisation. */
  pivot_status require_definite(const char* name, index order) {
    judges_.push_back([this, name, order] {
      const status_word<T> s = status();
      if (s.failed_pivot != 0)
        fail_pivot(name, "not positive definite", s.failed_pivot - 1, order,
                   s.pivot);
    });
    return ignore_pivots();
  }

  /** For an LU factorisation of A, in which any entry that is not finite
   * reaches a pivot. */
  pivot_status require_nonsingular(const char* name, const view<T>& A) {
    judges_.push_back([this, name, A, order = A.rows] {
      const status_word<T> s = status();
      if (s.failed_pivot == 0) return;
      diagnose_not_finite(on_, name, A);
      if (!is_finite(s.pivot)) fail_overflow(name, s.failed_pivot - 1, order);
      fail_pivot(name, "singular", s.failed_pivot - 1, order, s.pivot);
    });
    return ignore_pivots();
  }

  /** That no L(j, j)^2 is within rounding of 0, beside the matrix's `diagonal`.
   */
  void require_clear_cholesky_pivots(const char* name, const view<T>& L,
                                     const view<T>& diagonal,
                                     index before = 0) {
    require_clear_pivots(
        name, {L.diagonal(), diagonal, std::sqrt(pivot_tolerance<T>), true},
        before);
  }

  /** That no U(j, j) is within rounding of 0, beside (|L| |U|)(j, j). */
  void require_clear_lu_pivots(const char* name, const view<T>& LU) {
    const view<T> limits = allocate<T>(on_, LU.rows, 1);
    sum_columns(on_, limits.transpose(),
                {"s0 * fabs(i == j ? x0 : x0 * x1)", LU.upper(), LU.transpose(),
                 pivot_tolerance<T>});
    require_clear_pivots(name, {LU.diagonal(), limits, 1, false});
  }

  /** Calls `verdict` at the wait. */
  void judge(std::function<void()> verdict) {
    judges_.push_back(std::move(verdict));
  }

  /** The status word, which is zeroed only for calls that use it. */
  cl_mem word() {
    if (!std::exchange(zeroed_, true))
      on_.clear(record_.buffer(), sizeof(status_word<T>));
    return record_.buffer();
  }

  pivot_status ignore_pivots() { return {word()}; }

  /**
   * Waits; then throws for the first failed check, or gives the results, which
   * last as long as this object.
   */
  const T* wait() {
    host_ = download(on_, record_);
    for (const auto& verdict : judges_) verdict();
    return host_.data() + first_result;
  }

  /** After the wait. */
  status_word<T> status() const {
    status_word<T> s{};
    std::memcpy(&s, host_.data(), sizeof(s));
    return s;
  }

 private:
  // The record: the status word, the counts of offences, the results.
  static constexpr index first_count = 8;
  static constexpr index first_result = 16;

  index take_place() {
    if (next_count_ == first_result) fail<std::logic_error>("too many checks");
    return next_count_++;
  }

  /** A call may have one such check. */
  void require_clear_pivots(const char* name, const pivot_terms<T>& p,
                            index before = 0) {
    find_rounded_pivot(on_, p, word());
    judges_.push_back([this, name, order = before + p.pivots.rows] {
      if (const index from_end = status().rounded_pivot; from_end != 0)
        fail_rounded_pivot(name, order - from_end, order);
    });
  }

  static T from_leading_bits(cl_uint leading) {
    using bits_type = std::conditional_t<sizeof(T) == 8, cl_ulong, cl_uint>;
    const bits_type bits = bits_type{leading} << (8 * sizeof(T) - 32);
    T value = 0;
    std::memcpy(&value, &bits, sizeof(value));
    return value;
  }

  stream& on_;
  view<T> record_;
  std::vector<T> host_;
  std::vector<std::function<void()>> judges_;
  index next_count_ = first_count;
  bool zeroed_ = false;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_ERR_DEFERRED_CHECKS_HPP_
