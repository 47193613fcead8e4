// Text that is the same in every locale.
#ifndef STAN_MATH_GPU_SUPPORT_TEXT_HPP_
#define STAN_MATH_GPU_SUPPORT_TEXT_HPP_

#include <cctype>
#include <charconv>
#include <cstdint>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>

namespace stan::math::gpu::detail {

/** Prints `parts` one after another, reals to 12 digits. */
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

/** The number that all of `digits` spells, unless it is negative. */
inline std::optional<std::int64_t> parse_natural(std::string_view digits) {
  std::int64_t value = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error != std::errc() || stop != end || value < 0) return std::nullopt;
  return value;
}

inline std::string lower_case(std::string word) {
  for (char& c : word) c = std::tolower(c, std::locale::classic());
  return word;
}

inline bool contains(std::string_view whole, std::string_view part) {
  return whole.find(part) != std::string_view::npos;
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_SUPPORT_TEXT_HPP_
