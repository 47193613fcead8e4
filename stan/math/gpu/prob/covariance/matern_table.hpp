// Matern's correlation f of any smoothness nu, as a table that costs a kernel a
// logarithm and a polynomial, in place of a Bessel function.
//
// At the squared scaled distance q, f is the mean of exp(-q / (2 t)) for t ~
// Gamma(nu, nu). The table has piecewise polynomials in w = log(q min(nu, 1)),
// in which log f is analytic within pi of the real line.
#ifndef STAN_MATH_GPU_PROB_COVARIANCE_MATERN_TABLE_HPP_
#define STAN_MATH_GPU_PROB_COVARIANCE_MATERN_TABLE_HPP_

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace stan::math::gpu::detail::matern {

// The layout, which terms.cl repeats: for each of three functions, for each
// power, a coefficient for each piece.
inline constexpr int pieces = 128;
inline constexpr int powers = 11;
inline constexpr double piece_width = 0.5;
inline constexpr double first_w =
    -50;  ///< the last is 14, where f has underflowed

/** e^u - 1 - u. */
inline double excess(double u) {
  if (std::abs(u) > 0.25) return std::expm1(u) - u;
  double tail = 0;
  for (int k = 14; k >= 3; --k) tail = (tail + 1) * u / k;
  return (tail + 1) * u * u / 2;
}

/** Of the weight exp(-nu excess(u) - q e^-u / 2) over u = log t. */
struct moments {
  double log_peak;
  double mass;  ///< over the peak's weight
  double mean_q_over_t;
  double mean_excess;
};

/** By the trapezoid rule, outwards from the peak. */
inline moments integrate(double nu, double q) {
  const double ratio = 2 * q / nu, root = std::sqrt(1 + ratio),
               peak = std::log1p(ratio / (1 + root) / 2);
  const double right = nu * std::exp(peak), left = q / 2 * std::exp(-peak);
  const double step = (std::min)(0.2, 0.5 / std::sqrt(right + left));
  constexpr double negligible = 40;
  long double mass = 0, over_t = 0, excesses = 0;
  for (const int side : {-1, 1}) {
    for (int k = (side + 1) / 2;; ++k) {
      const double v = side * k * step, above = excess(v), below = excess(-v),
                   fall = right * above + left * below;
      if (!(fall + (q > 0 ? (std::min)(v, 0.0) : 0) < negligible)) break;
      const double weight = std::exp(-fall);
      mass += weight;
      over_t += weight * std::exp(-v);
      excesses += weight * excess(peak + v);
    }
  }
  return {-nu * excess(peak) - left, static_cast<double>(mass * step),
          static_cast<double>(2 * left * over_t / mass),
          static_cast<double>(excesses / mass)};
}

/** At q = 0. Below nu = 1 the left tail is long, and Gamma(nu + 1) = nu
 * Gamma(nu) stands in for it. */
inline moments normaliser(double nu) {
  if (nu >= 1) return integrate(nu, 0);
  moments m = integrate(nu + 1, 0);
  m.mass *= std::exp(nu * std::log1p(1 / nu) - 1) * (1 + 1 / nu);
  m.mean_excess += 1 / nu - std::log1p(1 / nu);
  return m;
}

inline double chebyshev_point(int k) {
  return std::cos(3.141592653589793 * (k + 0.5) / powers);
}

/** Turns values at the Chebyshev points into the coefficients of their
 * polynomial. */
inline void interpolate(std::array<long double, powers>& c) {
  for (int order = 1; order < powers;
       ++order) {  // Newton's divided differences
    for (int k = powers - 1; k >= order; --k)
      c[k] = (c[k] - c[k - 1]) / (static_cast<long double>(chebyshev_point(k)) -
                                  chebyshev_point(k - order));
  }
  for (int order = powers - 2; order >= 0; --order) {
    for (int k = order; k < powers - 1; ++k)
      c[k] -= chebyshev_point(order) * c[k + 1];
  }
}

/** The three functions are log f, -2 times its derivative by w, and its
 * derivative by nu. */
inline std::vector<double> make_table(double nu) {
  const moments whole = normaliser(nu);
  std::vector<double> table(std::size_t{3} * powers * pieces);
  for (int piece = 0; piece < pieces; ++piece) {
    std::array<std::array<long double, powers>, 3> values{};
    for (int k = 0; k < powers; ++k) {
      const double q = std::exp(first_w + piece_width * (piece + 0.5)) *
                       std::exp(piece_width / 2 * chebyshev_point(k)) /
                       (std::min)(nu, 1.0);
      const moments m = integrate(nu, q);
      values[0][k] = m.log_peak + std::log(m.mass / whole.mass);
      values[1][k] = m.mean_q_over_t;
      values[2][k] = whole.mean_excess - m.mean_excess;
    }
    for (int function = 0; function < 3; ++function) {
      interpolate(values[function]);
      for (int k = 0; k < powers; ++k)
        table[(function * powers + k) * pieces + piece] =
            static_cast<double>(values[function][k]);
    }
  }
  return table;
}

/** A table takes milliseconds, so each thread keeps its last few. */
inline const std::vector<double>& table_for(double nu) {
  thread_local std::vector<std::pair<double, std::vector<double>>> known;
  for (const auto& [smoothness, table] : known) {
    if (smoothness == nu) return table;
  }
  if (known.size() == 4) known.erase(known.begin());
  return known.emplace_back(nu, make_table(nu)).second;
}

}  // namespace stan::math::gpu::detail::matern
#endif  // STAN_MATH_GPU_PROB_COVARIANCE_MATERN_TABLE_HPP_
