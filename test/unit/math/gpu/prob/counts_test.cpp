// The regressions for counts, against 50 digits.
#ifdef STAN_OPENCL

#include <cmath>

#include "boost/math/special_functions/digamma.hpp"
#include "boost/math/special_functions/gamma.hpp"
#include "boost/multiprecision/cpp_bin_float.hpp"
#include "test/support/device.hpp"

namespace test {

PRECISION_SUITE(counts);

using wide = boost::multiprecision::cpp_bin_float_50;

template <typename T>
math::basic_matrix_gpu<T> one(double x) {
  return up<T>(rows_of({{x}}));
}

/** Within some roundoffs of itself, and of what one roundoff of the mean would
 * change. */
template <typename T>
void expect_digits(double found, const wide& wanted, const wide& by_the_mean) {
  EXPECT_NEAR(found, static_cast<double>(wanted),
              roundoff<T> * static_cast<double>(200 * abs(wanted) +
                                                4 * abs(by_the_mean)));
}

template <typename T, typename Check>
void for_counts_and_means(Check check) {
  for (const double y :
       {0.0, 1.0, 7.0, 14.0, 15.0, 300.0, 1e6, sizeof(T) == 8 ? 1e12 : 1e7}) {
    for (const double gap : {-20.0, -0.45, -0.003, 0.0, 0.2, 3.0}) {
      const auto eta = static_cast<T>(std::log(y > 0 ? y : 1) + gap);
      SCOPED_TRACE(::testing::Message() << "y " << y << ", eta " << eta);
      check(y, eta, exp(wide(eta)));
    }
  }
}

TYPED_TEST(counts, poisson_keeps_its_digits) {
  using T = TypeParam;
  for_counts_and_means<T>([](double y, double eta, const wide& mu) {
    const auto g =
        poisson_log_glm_lpmf_gradient(one<T>(y), one<T>(1), 0.0, one<T>(eta));
    expect_digits<T>(
        g.value, y * wide(eta) - mu - boost::math::lgamma(wide(y) + 1), y - mu);
    expect_digits<T>(g.d_alpha, y - mu, mu);
  });
  EXPECT_NEAR(
      poisson_log_glm_lpmf(one<T>(1e6), one<T>(1), 0.0, one<T>(13.8125)),
      -12.3539, 2e-4);
}

TYPED_TEST(counts, negative_binomial_keeps_its_digits) {
  using T = TypeParam;
  using boost::math::digamma;
  using boost::math::lgamma;
  for (const double given : {0x1p-10, 0.5, 11.5, 12.0, 1e4, 1e8}) {
    SCOPED_TRACE(given);
    for_counts_and_means<T>([&](double y, double eta, const wide& mu) {
      const wide phi = given, n = y + phi, d_eta = phi * (y - mu) / (mu + phi);
      const auto g = neg_binomial_2_log_glm_lpmf_gradient(
          one<T>(y), one<T>(1), 0.0, one<T>(eta), given);
      expect_digits<T>(g.value,
                       lgamma(n) - lgamma(phi) - lgamma(wide(y) + 1) +
                           y * log(mu / (mu + phi)) +
                           phi * log(phi / (mu + phi)),
                       d_eta);
      expect_digits<T>(g.d_alpha, d_eta,
                       n * mu * phi / (mu + phi) / (mu + phi));
      // It is a difference, of which this is the first term.
      const wide excess = digamma(n) - digamma(phi) - log(n / phi);
      expect_digits<T>(g.d_phi, excess + log(n / (mu + phi)) - d_eta / phi,
                       20 * excess + abs(d_eta / phi) * mu / (mu + phi));
    });
  }
  const auto d_phi = [](double phi) {
    return neg_binomial_2_log_glm_lpmf_gradient(one<T>(7), one<T>(1), 0.0,
                                                one<T>(1.5), phi)
        .d_phi;
  };
  EXPECT_NEAR(d_phi(1e8), 3.29e-17, 1e-19);
  EXPECT_NEAR(d_phi(1e4), 3.3e-9, 2e-11);
}

}  // namespace test

#endif  // STAN_OPENCL
