// Tests that read a number's bits. A user's -ffast-math lets the compiler
// assume that std::isfinite is always true.
#ifndef STAN_MATH_GPU_SUPPORT_FLOATING_POINT_HPP_
#define STAN_MATH_GPU_SUPPORT_FLOATING_POINT_HPP_

#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace stan::math::gpu::detail {

template <typename T>
using bits_of =
    std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

/** The unit roundoff u. */
template <typename T>
inline constexpr double roundoff = std::numeric_limits<T>::epsilon() / 2;

/** The bits of |x|. They order as |x| does, with NaN on top. */
template <typename T>
bits_of<T> magnitude_bits(const T& x) {
  bits_of<T> bits = 0;
  std::memcpy(&bits, &x, sizeof(x));
  return bits & (~bits_of<T>{0} >> 1);
}

template <typename T>
inline constexpr bits_of<T> infinity_bits =
    (~bits_of<T>{0} >> 1) &
    (~bits_of<T>{0} << (std::numeric_limits<T>::digits - 1));

template <typename T>
bool is_finite(T x) {
  const volatile bits_of<T> bits = magnitude_bits(x);
  return bits < infinity_bits<T>;
}

template <typename T>
bool is_not_a_number(T x) {
  const volatile bits_of<T> bits = magnitude_bits(x);
  return bits > infinity_bits<T>;
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_SUPPORT_FLOATING_POINT_HPP_
