#ifndef STAN_MATH_GPU_ERR_VERDICT_HPP_
#define STAN_MATH_GPU_ERR_VERDICT_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <array>
#include <cmath>
#include <cstring>
#include <type_traits>
#include <utility>

#include "stan/math/gpu/err/diagnose.hpp"
#include "stan/math/gpu/lapack/status.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* copy_symmetric_source =
#include "stan/math/gpu/kernels/copy_symmetric.cl"
    ;  // NOLINT(whitespace/semicolon)

/**
 * Gathers a call's checks and scalar results in one small device buffer, so
 * that the call waits once. Checks are judged in the order in which they were
 * added.
 */
template <typename T>
class verdict {
 public:
  /** With room for `results` numbers. */
  explicit verdict(device* on, index results = 0)
      : record_(allocate<T>(on, first_result + results, 1)) {}

  /** Where the device is to leave the results. */
  view<T> results() const { return record_.below(first_result); }
  view<T> result(index i) const { return results().block(i, 0, 1, 1); }

  void require_finite(const char* name, const view<T>& A) {
    count(is_not_finite, A, {}, {&verdict::judge_finite, name, A});
  }

  /**
   * That a triangle, which gave `solution`, is finite and has no zero on its
   * diagonal. Any other entry that is not finite shows in the solution, so the
   * triangle is not read again.
   */
  void require_regular(const char* name, const view<T>& A,
                       const view<T>& solution) {
    const requirement regular{&verdict::judge_regular, name, A};
    const view<T> d = full(A.diagonal());
    if (solution.rows == d.rows && solution.cols == 1) {
      return count("isfinite(a) && a != 0 && isfinite(b) ? 0 : 1", d, solution,
                   regular);
    }
    count("isfinite(a) && a != 0 ? 0 : 1", d, {}, regular);
    count(is_not_finite, solution, {}, regular);
  }

  /**
   * That A is finite and symmetric; a triangular view stands for a symmetric
   * matrix. Unless L is empty, it gets the lower triangle, and zeros above.
   */
  void require_symmetric(const char* name, const view<T>& A,
                         const view<T>& L = {}) {
    constexpr int tile = 32;
    device* on = record_.owner();
    kernel* k = portable_kernel(
        on, recipe::of<T>("copy_symmetric", {copy_symmetric_source},
                          on->shapes.group));
    const int compare = A.is_lower() || A.is_upper() ? 0 : 1;
    launch(on, k, ceil_div(A.rows, tile) * ceil_div(A.rows, tile), L,
           A.is_upper() ? A.transpose() : A, compare, word());
    add({&verdict::judge_symmetric, name, A});
  }

  /** For a factorisation whose failed pivot means that A is `what`. */
  pivot_status require_pivots(const char* name, const char* what, index order) {
    add({&verdict::judge_pivots, name, {}, what, order});
    return ignore_pivots();
  }

  pivot_status ignore_pivots() { return {word()}; }

  /**
   * Waits; then throws for the first failed check, or gives the results, which
   * last as long as the verdict.
   */
  const T* wait() {
    host_ = download(record_);
    for (int i = 0; i < added_; ++i)
      (this->*required_[i].judge)(required_[i], host_.data()[first_count + i]);
    return host_.data() + first_result;
  }

  verdict(const verdict&) = delete;
  verdict& operator=(const verdict&) = delete;

 private:
  struct requirement {
    void (verdict::*judge)(const requirement&, T offenders) const;
    const char* name;
    view<T> A;
    const char* failure = nullptr;  ///< what a failed pivot says of A
    index order = 0;
  };

  // The record: the status word, a count for each requirement, the results.
  static constexpr int most_required = 8;
  static constexpr index first_count = 8;
  static constexpr index first_result = first_count + most_required;

  void add(const requirement& next) { required_.at(added_++) = next; }

  /** Adds a requirement whose offenders are where a formula is 1 over A. */
  void count(const char* formula, const view<T>& A, const view<T>& B,
             const requirement& next) {
    if (A.empty()) return;
    add(next);
    sum_entries(record_.block(first_count + added_ - 1, 0, 1, 1), formula, A,
                B);
  }

  /** The status word, which is zeroed only for calls that use it. */
  cl_mem word() {
    cl_mem buffer = record_.memory->buffer()();
    if (!std::exchange(zeroed_, true))
      record_.owner()->clear(buffer, sizeof(status_word<T>));
    return buffer;
  }

  status_word<T> status() const {
    status_word<T> s{};
    std::memcpy(&s, host_.data(), sizeof(s));
    return s;
  }

  static T from_leading_bits(cl_uint leading) {
    using bits_type = std::conditional_t<sizeof(T) == 8, cl_ulong, cl_uint>;
    const bits_type bits = bits_type{leading} << (8 * sizeof(T) - 32);
    T value = 0;
    std::memcpy(&value, &bits, sizeof(value));
    return value;
  }

  void judge_finite(const requirement& r, T offenders) const {
    if (offenders != 0) diagnose_not_finite(r.name, r.A);
  }

  void judge_regular(const requirement& r, T offenders) const {
    judge_finite(r, offenders);
    if (offenders != 0) diagnose_zero_diagonal(r.name, r.A);
  }

  void judge_symmetric(const requirement& r, T /* offenders */) const {
    const T largest = from_leading_bits(status().largest);
    const auto allowed = static_cast<T>(symmetry_tolerance<T> * largest);
    if (!std::isfinite(largest)) diagnose_not_finite(r.name, r.A);
    if (from_leading_bits(status().asymmetry) > allowed)
      diagnose_asymmetry(r.name, r.A, allowed);
  }

  void judge_pivots(const requirement& r, T /* offenders */) const {
    const status_word<T> s = status();
    if (s.failed_pivot != 0)
      fail_pivot(r.name, r.failure, s.failed_pivot - 1, r.order, s.pivot);
  }

  view<T> record_;
  host_matrix<T> host_;
  std::array<requirement, most_required> required_{};
  int added_ = 0;
  bool zeroed_ = false;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_ERR_VERDICT_HPP_
