// The wording of domain errors, shared by the device and the host.
// Rows, columns and pivots are counted from 1.
#ifndef STAN_MATH_GPU_ERR_DOMAIN_ERRORS_HPP_
#define STAN_MATH_GPU_ERR_DOMAIN_ERRORS_HPP_

#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "stan/math/gpu/runtime/operation.hpp"

namespace stan::math::gpu::detail {

/** The asymmetry allowed, relative to the largest entry. */
template <typename T>
inline constexpr double symmetry_tolerance =
    std::is_same_v<T, float> ? 1e-4 : 1e-8;

STAN_MATH_GPU_RARE inline std::string entry_name(const char* name,
                                                 std::int64_t i,
                                                 std::int64_t j) {
  return text(name, "(", i + 1, ", ", j + 1, ")");
}

/** A NaN's sign differs between devices, and means nothing. */
STAN_MATH_GPU_RARE inline std::string number(double value) {
  return std::isnan(value) ? "NaN" : text(value);
}

[[noreturn]] inline void fail_not_finite(const char* name, std::int64_t i,
                                         std::int64_t j, double value) {
  fail<std::domain_error>(name, " is not finite (", entry_name(name, i, j),
                          " is ", number(value), ")");
}

[[noreturn]] inline void fail_not_symmetric(const char* name, std::int64_t i,
                                            std::int64_t j, double value,
                                            double mirror) {
  fail<std::domain_error>(name, " is not symmetric (", entry_name(name, i, j),
                          " is ", number(value), ", but ",
                          entry_name(name, j, i), " is ", number(mirror), ")");
}

/** `verdict` is "not positive definite" or "singular". */
[[noreturn]] inline void fail_pivot(const char* name, const char* verdict,
                                    std::int64_t i, std::int64_t order,
                                    double value) {
  fail<std::domain_error>(name, " is ", verdict, " (pivot ", i + 1, " of ",
                          order, " is ", number(value + 0.0), ")");
}

[[noreturn]] inline void fail_zero_diagonal(const char* name, std::int64_t i,
                                            std::int64_t order) {
  fail<std::domain_error>(name,
                          " is singular, with a zero on the diagonal (pivot ",
                          i + 1, " of ", order, " is 0)");
}

inline void require_positive(const char* name, double value) {
  if (!(value > 0 && std::isfinite(value)))
    fail<std::domain_error>(name, " is ", number(value),
                            ", but must be positive and finite");
}

inline void require_nonnegative(const char* name, double value) {
  if (!(value >= 0 && std::isfinite(value)))
    fail<std::domain_error>(name, " is ", number(value),
                            ", but must be finite and not negative");
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_ERR_DOMAIN_ERRORS_HPP_
