// Text that is the same in every locale.
#ifndef STAN_MATH_GPU_RUNTIME_TEXT_HPP_
#define STAN_MATH_GPU_RUNTIME_TEXT_HPP_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <locale>
#include <sstream>
#include <string>
#include <type_traits>

#include "stan/math/gpu/runtime/config.hpp"

namespace stan::math::gpu::detail {

/** A string or a number, so that one function can print any list of them. */
struct text_part {
  const char* letters = nullptr;
  long double number = 0;
  int digits = 20;

  explicit text_part(const char* value) : letters(value) {}
  explicit text_part(const std::string& value) : letters(value.c_str()) {}
  template <typename Number,
            typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
  explicit text_part(Number value)
      : number(value), digits(std::is_integral_v<Number> ? 20 : 12) {}
};

STAN_MATH_GPU_RARE inline std::string join(
    std::initializer_list<text_part> parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  for (const text_part& part : parts) {
    out.precision(part.digits);
    if (part.letters != nullptr) {
      out << part.letters;
    } else {
      out << part.number;
    }
  }
  return out.str();
}

/** Prints `parts` one after another. */
template <typename... Parts>
std::string text(const Parts&... parts) {
  return join({text_part(parts)...});
}

STAN_MATH_GPU_RARE inline std::string shape(std::int64_t rows,
                                            std::int64_t cols) {
  return text(rows, " x ", cols);
}

/** "3 x 4" for anything with rows() and cols(). */
template <typename Matrix>
std::string shape(const Matrix& A) {
  return shape(A.rows(), A.cols());
}

/** The whole number that `digits` spells; negative if it spells anything else.
 */
inline std::int64_t parse_natural(const std::string& digits) {
  constexpr std::size_t most_digits = 18;
  if (digits.empty() || digits.size() > most_digits) return -1;
  std::int64_t value = 0;
  for (const char digit : digits) {
    if (digit < '0' || digit > '9') return -1;
    value = 10 * value + (digit - '0');
  }
  return value;
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_RUNTIME_TEXT_HPP_
