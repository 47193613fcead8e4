// Text that is the same in every locale.
#ifndef STAN_MATH_GPU_RUNTIME_TEXT_HPP_
#define STAN_MATH_GPU_RUNTIME_TEXT_HPP_

#include <charconv>
#include <cstdint>
#include <locale>
#include <optional>
#include <sstream>
#include <string>

namespace stan::math::gpu::detail {

/** Prints `parts` one after another. */
template <typename... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out.precision(12);
  (out << ... << parts);
  return out.str();
}

inline std::string shape(std::int64_t rows, std::int64_t cols) {
  return text(rows, " x ", cols);
}

/** "3 x 4" for anything with rows() and cols(). */
template <typename Matrix>
std::string shape(const Matrix& A) {
  return shape(A.rows(), A.cols());
}

/** The integer that `digits` spells, if it spells one and nothing else. */
inline std::optional<std::int64_t> parse_integer(const std::string& digits) {
  std::int64_t value = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_RUNTIME_TEXT_HPP_
