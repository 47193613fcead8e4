// Conversions between Stan's types and those that hold resident matrices.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_CONVERT_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_CONVERT_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/resident/matrix.hpp"

namespace stan::math::gpu::detail::resident {

template <typename X>
struct resident_type : std::false_type {};
template <typename T>
struct resident_type<matrix<T>> : std::true_type {};
template <typename X>
struct resident_type<std::vector<X>> : resident_type<X> {};

/** Whether X is a resident matrix, or an array of them. */
template <typename X>
inline constexpr bool is_resident = resident_type<std::decay_t<X>>::value;

template <typename X>
inline constexpr bool is_array = stan::is_std_vector<std::decay_t<X>>::value;

template <typename T>
inline constexpr bool is_real =
    std::is_arithmetic_v<T> || std::is_same_v<T, var>;

/** Whether X is any type of matrix. It replaces the test in stanc's templates.
 */
template <typename X>
struct is_matrix : std::bool_constant<stan::is_eigen_matrix_dynamic<X>::value ||
                                      (is_resident<X> && !is_array<X>)> {};

template <typename X>
inline constexpr bool is_real_matrix =
    is_matrix<X>::value&& is_real<stan::scalar_type_t<std::decay_t<X>>>;

/** x as Stan's own functions take it. */
template <typename X>
decltype(auto) host(X&& x) {
  if constexpr (!is_resident<X>) {
    return std::forward<X>(x);
  } else if constexpr (!is_array<X>) {
    return x.on_host();
  } else {
    std::vector<std::decay_t<decltype(resident::host(x[0]))>> all;
    for (const auto& element : x) all.push_back(resident::host(element));
    return all;
  }
}

/** Whether x is a resident matrix for which `test` holds, or an array with one.
 */
template <typename X, typename Test>
bool has_matrix(const X& x, Test test) {
  if constexpr (!is_resident<X>) {
    return false;
  } else if constexpr (is_array<X>) {
    return std::any_of(x.begin(), x.end(), [&](const auto& element) {
      return resident::has_matrix(element, test);
    });
  } else {
    return test(x);
  }
}

/** The same as host(x), for a site that says why x has to leave the device. */
template <typename X>
decltype(auto) host(site& at, X&& x) {
  if (resident::has_matrix(
          x, [](const auto& A) { return A.where() == place::device; }))
    mark(at, fate::on_host);
  return resident::host(std::forward<X>(x));
}

/** x as R, which is a resident matrix or an array of them. */
template <typename R, typename X>
R convert(X&& x) {
  if constexpr (is_array<R> && !std::is_same_v<R, std::decay_t<X>>) {
    R all;
    for (const auto& element : x)
      all.push_back(resident::convert<typename R::value_type>(element));
    return all;
  } else {
    return std::forward<X>(x);
  }
}

// These stand for Stan's functions of the same names, and move no entries.

template <typename X>
decltype(auto) to_ref(const X& x) {
  if constexpr (is_resident<X>) {
    x.settle();
    return x;
  } else {
    return stan::math::to_ref(x);
  }
}

/** stanc calls it on both sides of `?`, to give them one type. */
template <typename X>
auto eval(X&& x) {
  if constexpr (is_real_matrix<X>) {
    return matrix<stan::scalar_type_t<std::decay_t<X>>>(std::forward<X>(x));
  } else {
    return stan::math::eval(resident::host(std::forward<X>(x)));
  }
}

template <typename T, typename X>
auto promote_scalar(X&& x) {
  if constexpr (is_real_matrix<X> && is_real<T>) {
    return matrix<T>(std::forward<X>(x));
  } else {
    return stan::math::eval(stan::math::promote_scalar<T>(resident::host(x)));
  }
}

template <typename X>
int rows(const X& x) {
  return static_cast<int>(x.rows());
}

template <typename X>
int cols(const X& x) {
  return static_cast<int>(x.cols());
}

template <typename X>
int num_elements(const X& x) {
  if constexpr (!is_resident<X>) {
    return stan::math::num_elements(x);
  } else if constexpr (is_array<X>) {
    return x.empty() ? 0 : x.size() * resident::num_elements(x[0]);
  } else {
    return x.rows() * x.cols();
  }
}

template <typename X>
int size(const X& x) {
  if constexpr (is_resident<X> && !is_array<X>) {
    return x.rows() * x.cols();
  } else {
    return stan::math::size(x);
  }
}

template <typename X>
std::vector<int> dims(const X& x) {
  if constexpr (is_resident<X> && !is_array<X>) {
    return {resident::rows(x), resident::cols(x)};
  } else if constexpr (is_resident<X>) {
    std::vector<int> all =
        x.empty() ? std::vector<int>() : resident::dims(x[0]);
    all.insert(all.begin(), x.size());
    return all;
  } else {
    return stan::math::dims(x);
  }
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_CONVERT_HPP_
