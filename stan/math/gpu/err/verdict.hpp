#ifndef STAN_MATH_GPU_ERR_VERDICT_HPP_
#define STAN_MATH_GPU_ERR_VERDICT_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <cmath>
#include <cstring>
#include <functional>
#include <type_traits>
#include <vector>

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
      : record_(allocate<T>(on, first_result + results, 1)) {
    record_.owner()->clear(word(), record_.rows * sizeof(T));
  }

  /** Where the device leaves the results, which start as zeros. */
  view<T> results() const { return record_.below(first_result); }
  view<T> result(index i) const { return results().block(i, 0, 1, 1); }

  void require_finite(const char* name, const view<T>& A) {
    if_any(is_not_finite, A, {}, [name, A] { diagnose_not_finite(name, A); });
  }

  /**
   * That a triangle, which gave `solution`, is finite and has no zero on its
   * diagonal. Any other entry that is not finite shows in the solution, so the
   * triangle is not read again.
   */
  void require_regular(const char* name, const view<T>& A,
                       const view<T>& solution) {
    const auto diagnose = [name, A] {
      diagnose_not_finite(name, A);
      diagnose_zero_diagonal(name, A);
    };
    const view<T> d = full(A.diagonal());
    if (solution.rows == d.rows && solution.cols == 1) {
      return if_any("isfinite(a) && a != 0 && isfinite(b) ? 0 : 1", d, solution,
                    diagnose);
    }
    if_any("isfinite(a) && a != 0 ? 0 : 1", d, {}, diagnose);
    if_any(is_not_finite, solution, {}, diagnose);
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
    checks_.emplace_back([this, name, A] {
      const T largest = from_leading_bits(status().largest);
      const auto allowed = static_cast<T>(symmetry_tolerance<T> * largest);
      if (!std::isfinite(largest)) diagnose_not_finite(name, A);
      if (from_leading_bits(status().asymmetry) > allowed)
        diagnose_asymmetry(name, A, allowed);
    });
  }

  /** For a factorisation whose failed pivot means that A is `what`. */
  pivot_status require_pivots(const char* name, const char* what, index order) {
    checks_.emplace_back([this, name, what, order] {
      const status_word<T> s = status();
      if (s.failed_pivot != 0)
        fail_pivot(name, what, s.failed_pivot - 1, order, s.pivot);
    });
    return ignore_pivots();
  }

  pivot_status ignore_pivots() const { return {word()}; }

  /** Waits; then throws for the first failed check, or gives the results. */
  std::vector<T> wait() {
    host_.resize(record_.rows);
    download(host_.data(), record_.rows, record_);
    for (const auto& judge : checks_) judge();
    return {host_.begin() + first_result, host_.end()};
  }

  verdict(const verdict&) = delete;
  verdict& operator=(const verdict&) = delete;

 private:
  static constexpr index first_count = 8;  // after the status word
  static constexpr index first_result = 16;

  cl_mem word() const { return record_.memory->buffer()(); }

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

  /** Counts where a formula is 1 over A, to call `diagnose` if anywhere. */
  template <typename Diagnose>
  void if_any(const char* formula, const view<T>& A, const view<T>& B,
              Diagnose diagnose) {
    if (A.empty()) return;
    const index slot = next_count_++;
    sum_entries(record_.block(slot, 0, 1, 1), formula, A, B);
    checks_.emplace_back([this, slot, diagnose] {
      if (host_[slot] != 0) diagnose();
    });
  }

  view<T> record_;
  index next_count_ = first_count;
  std::vector<T> host_;
  std::vector<std::function<void()>> checks_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_ERR_VERDICT_HPP_
