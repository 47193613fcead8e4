#ifdef STAN_OPENCL

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <type_traits>

#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>

#include "test/support/device.hpp"

namespace test {

PRECISION_SUITE(special);

using wide = long double;

/** 200 points from `from` to `to`, spaced evenly or in their logarithm. */
VectorXd evenly(double from, double to) {
  return VectorXd::LinSpaced(200, from, to);
}
VectorXd by_ratio(double from, double to) {
  return evenly(std::log(from), std::log(to)).array().exp();
}

/** The largest error in units of the last place, of `floor` at the least. */
template <typename T, typename Ours>
double ulps(const VectorXd& at, Ours ours,
            const std::function<wide(wide)>& exact,
            wide floor = std::numeric_limits<T>::min()) {
  const MatrixXd x = rounded<T>(at);
  const MatrixXd found = down(ours(up<T>(x)));
  wide worst = 0;
  for (int k = 0; k < x.size(); ++k) {
    const wide wanted = exact(x(k));
    const wide error =
        std::abs(found(k) - wanted) / std::max(std::abs(wanted), floor);
    if (std::isnan(error)) return infinity;
    worst = std::max(worst, error);
  }
  return static_cast<double>(worst / std::numeric_limits<T>::epsilon());
}

#define EXPECT_ULPS(name, at, exact)                       \
  EXPECT_LT(ulps<TypeParam>(                               \
                at, [](const auto& X) { return name(X); }, \
                [](wide x) { return exact; }),             \
            5)

TYPED_TEST(special, elementary_functions) {
  constexpr bool is_double = std::is_same_v<TypeParam, double>;
  const VectorXd positive = by_ratio(1e-30, 1e30);
  const VectorXd fraction = by_ratio(1e-30, 0.9999);
  const VectorXd far = is_double ? evenly(-700, 700) : evenly(-85, 85);
  EXPECT_ULPS(abs, far, std::abs(x));
  EXPECT_ULPS(floor, far, std::floor(x));
  EXPECT_ULPS(ceil, far, std::ceil(x));
  EXPECT_ULPS(inv, positive, 1 / x);
  EXPECT_ULPS(inv_sqrt, positive, 1 / std::sqrt(x));
  EXPECT_ULPS(expm1, fraction, std::expm1(x));
  EXPECT_ULPS(log1p, positive, std::log1p(x));
  EXPECT_ULPS(log1m, fraction, std::log1p(-x));
  EXPECT_ULPS(sin, far, std::sin(x));
  EXPECT_ULPS(cos, far, std::cos(x));
  EXPECT_ULPS(tanh, positive, std::tanh(x));
  EXPECT_ULPS(logit, fraction, std::log(x / (1 - x)));
  EXPECT_ULPS(logit, evenly(0.2, 0.8), 2 * std::atanh(2 * x - 1));
  for (const VectorXd& at : {far, evenly(-5, 5)}) {
    EXPECT_ULPS(inv_logit, at, 1 / (1 + std::exp(-x)));
    EXPECT_ULPS(log1p_exp, at, std::log1p(std::exp(x)));
    EXPECT_ULPS(log_inv_logit, at, -std::log1p(std::exp(-x)));
  }
}

TYPED_TEST(special, normal_and_gamma_functions_match_boost) {
  namespace bm = boost::math;
  constexpr bool is_double = std::is_same_v<TypeParam, double>;
  const double tiny = std::numeric_limits<TypeParam>::min();
  EXPECT_ULPS(erf, evenly(-6, 6), bm::erf(x));
  EXPECT_ULPS(erfc, evenly(-3, is_double ? 26 : 9), bm::erfc(x));
  EXPECT_ULPS(Phi, evenly(is_double ? -37 : -12.5, 8),
              bm::erfc(-x / std::sqrt(2.0L)) / 2);
  for (const VectorXd& at : {by_ratio(2 * tiny, 0.4), evenly(0.001, 0.9999)})
    EXPECT_ULPS(inv_Phi, at, -std::sqrt(2.0L) * bm::erfc_inv(2 * x));
  for (const VectorXd& at :
       {by_ratio(1e-30, 1e30), evenly(0.01, 14), evenly(1.46, 1.463)}) {
    EXPECT_ULPS(lgamma, at, bm::lgamma(x));
    EXPECT_ULPS(digamma, at, bm::digamma(x));
  }
  // Between its poles digamma has zeros, where only the absolute error is
  // small.
  EXPECT_LT(ulps<TypeParam>(
                evenly(-20.3, -0.01), [](const auto& X) { return digamma(X); },
                [](wide x) { return bm::digamma(x); }, 4),
            5);
}

TYPED_TEST(special, limits_and_values_outside_the_domain) {
  const auto X = up<TypeParam>(rows_of({{-infinity, -800, 800, infinity}}));
  EXPECT_EQ(down(log1p_exp(X)), rows_of({{0, 0, 800, infinity}}));
  EXPECT_EQ(down(log_inv_logit(X)), rows_of({{-infinity, -800, 0, 0}}));
  EXPECT_EQ(down(inv_logit(X)), rows_of({{0, 0, 1, 1}}));
  EXPECT_EQ(down(Phi(X)), rows_of({{0, 0, 1, 1}}));
  const auto P = up<TypeParam>(rows_of({{0, 0.5, 1}}));
  EXPECT_EQ(down(inv_Phi(P)), rows_of({{-infinity, 0, infinity}}));
  EXPECT_EQ(down(logit(P)), rows_of({{-infinity, 0, infinity}}));
  const auto outside = up<TypeParam>(rows_of({{-1, not_a_number, 2}}));
  const auto x = outside.array();
  EXPECT_SAME(is_nan(inv_Phi(x)).matrix(), rows_of({{1, 1, 1}}));
  EXPECT_SAME(is_nan(logit(x)).matrix(), rows_of({{1, 1, 1}}));
  EXPECT_SAME(is_nan(digamma(x)).matrix(), rows_of({{1, 1, 0}}));
  EXPECT_SAME(
      (is_nan(Phi(x)) + is_nan(inv_logit(x)) + is_nan(log1p_exp(x))).matrix(),
      rows_of({{0, 3, 0}}));
}

}  // namespace test

#endif  // STAN_OPENCL
