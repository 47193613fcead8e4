// The wording of domain errors, shared by the device and the host.
// Rows, columns and pivots are counted from 1.
#ifndef STAN_MATH_GPU_ERR_DOMAIN_ERRORS_HPP_
#define STAN_MATH_GPU_ERR_DOMAIN_ERRORS_HPP_

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "stan/math/gpu/support/floating_point.hpp"
#include "stan/math/gpu/support/operation.hpp"

namespace stan::math::gpu::detail {

/** A pivot counts as zero up to this part of the terms that made it. */
template <typename T>
inline constexpr double pivot_tolerance = 8 * roundoff<T>;

/** The size of a row that leaves an elimination ample space to grow. */
template <typename T>
inline constexpr double largest_row =
    std::is_same_v<T, float> ? 0x1p100 : 0x1p900;

/** A matrix that cannot be factored. */
struct matrix_error : std::domain_error {
  matrix_error(const std::string& what, std::int64_t first)
      : std::domain_error(what), pivot(first) {}

  std::int64_t pivot;  ///< the first that cannot be had
};

/** An LU factorisation of finite numbers that left their range. */
struct elimination_overflow : std::domain_error {
  using std::domain_error::domain_error;
};

/** Set by a binding whose language counts from 0, and writes A[i, j]. */
inline bool entries_count_from_zero = false;

inline std::string entry_name(const char* name, std::int64_t i,
                              std::int64_t j) {
  return entries_count_from_zero ? text(name, "[", i, ", ", j, "]")
                                 : text(name, "(", i + 1, ", ", j + 1, ")");
}

/** The same in a vector. */
inline std::string entry_name(const char* name, std::int64_t i) {
  return entries_count_from_zero ? text(name, "[", i, "]")
                                 : text(name, "(", i + 1, ")");
}

/** The number by which a message calls row i. */
inline std::int64_t row_number(std::int64_t i) {
  return entries_count_from_zero ? i : i + 1;
}

/** A NaN's sign differs between devices, and means nothing. */
inline std::string number(double value) {
  return is_not_a_number(value) ? "NaN" : text(value);
}

[[noreturn]] inline void fail_not_finite(const char* name, std::int64_t i,
                                         std::int64_t j, double value) {
  throw matrix_error(
      error_text(name, " is not finite (", entry_name(name, i, j), " is ",
                 number(value), ")"),
      (std::max)(i, j) + 1);
}

/** For anything with rows(), cols() and (i, j). */
template <typename Matrix>
void require_finite_on_host(const char* name, const Matrix& A) {
  for (decltype(A.cols()) j = 0; j < A.cols(); ++j) {
    for (decltype(A.rows()) i = 0; i < A.rows(); ++i) {
      if (!is_finite(A(i, j))) fail_not_finite(name, i, j, A(i, j));
    }
  }
}

[[noreturn]] inline void fail_not_symmetric(const char* name, std::int64_t i,
                                            std::int64_t j, double value,
                                            double mirror) {
  throw matrix_error(
      error_text(name, " is not symmetric (", entry_name(name, i, j), " is ",
                 number(value), ", but ", entry_name(name, j, i), " is ",
                 number(mirror), ")"),
      (std::max)(i, j) + 1);
}

/** `what` is "not positive definite" or "singular". */
[[noreturn]] inline void fail_pivot(const char* name, const char* what,
                                    std::int64_t i, std::int64_t order,
                                    double value) {
  throw matrix_error(error_text(name, " is ", what, " (pivot ", i + 1, " of ",
                                order, " is ", number(value + 0.0), ")"),
                     i + 1);
}

[[noreturn]] inline void fail_rounded_pivot(const char* name, std::int64_t i,
                                            std::int64_t order) {
  fail<std::domain_error>(name, " is singular to working precision (pivot ",
                          i + 1, " of ", order, " is within rounding of 0)");
}

[[noreturn]] inline void fail_overflow(const char* name, std::int64_t i,
                                       std::int64_t order) {
  fail<elimination_overflow>("the factors of ", name, " overflow (at pivot ",
                             i + 1, " of ", order, "). Scale it down");
}

[[noreturn]] inline void fail_zero_diagonal(const char* name, std::int64_t i,
                                            std::int64_t order) {
  fail<std::domain_error>(name,
                          " is singular, with a zero on the diagonal (pivot ",
                          i + 1, " of ", order, " is 0)");
}

inline void require_positive(const char* name, double value) {
  if (!is_finite(value) || value <= 0)
    fail<std::domain_error>(name, " is ", number(value),
                            ", but must be positive and finite");
}

inline void require_nonnegative(const char* name, double value) {
  if (!is_finite(value) || value < 0)
    fail<std::domain_error>(name, " is ", number(value),
                            ", but must be finite and not negative");
}

[[noreturn]] inline void fail_long_column() {
  fail<std::domain_error>(
      "a column of A is so long that R overflows. Scale A down");
}

[[noreturn]] inline void fail_large_norm() {
  fail<std::domain_error>("the norm of A overflows. Scale A down");
}

[[noreturn]] inline void fail_to_converge(const char* values) {
  fail<std::domain_error>("the ", values, " of A did not converge");
}

/**
 * Throws for the first column that depends on the earlier ones. With R's
 * columns scaled to length 1, `squares` has the squared length of each column
 * of R^-1: that of the terms that cancel to leave R(j, j), over R(j, j)^2.
 */
template <typename T>
void require_independent(const std::vector<T>& squares) {
  const double tolerance = 16 * roundoff<T>;
  for (std::size_t j = 0; j < squares.size(); ++j) {
    if (is_finite(squares[j]) &&
        squares[j] * tolerance * tolerance * static_cast<double>(j + 4) < 1)
      continue;
    fail<std::domain_error>(
        "column ", j + 1, " of A ",
        j == 0 ? "is zero" : "depends on the earlier ones, to within rounding");
  }
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_ERR_DOMAIN_ERRORS_HPP_
