// A small quasi-Newton maximiser; neither Eigen nor Debian's Boost has one.
#ifndef DOC_EXAMPLES_BFGS_HPP_
#define DOC_EXAMPLES_BFGS_HPP_

#include <Eigen/Core>
#include <algorithm>
#include <stdexcept>

struct slope {
  double value;
  Eigen::VectorXd gradient;
};

/**
 * Climbs `f` from `x` by BFGS, and calls `report(step, value)` on the way.
 * Where `f` throws std::domain_error, it steps back.
 */
template <typename F, typename Report>
Eigen::VectorXd maximise(F f, Eigen::VectorXd x, Report report) {
  const Eigen::MatrixXd one = Eigen::MatrixXd::Identity(x.size(), x.size());
  Eigen::MatrixXd H = one;  // estimates the inverse of minus the Hessian
  slope here = f(x);
  for (int step = 1; step <= 100; ++step) {
    Eigen::VectorXd s = H * here.gradient;
    s /= std::max(1.0, s.norm());
    slope there = here;
    for (;; s /= 3) {
      const double promised = s.dot(here.gradient);
      if (!(promised > 1e-4)) return x;
      try {
        there = f(x + s);
      } catch (const std::domain_error&) {
        continue;
      }
      if (there.value > here.value + 1e-4 * promised) break;
    }
    const Eigen::VectorXd change = here.gradient - there.gradient;
    if (const double curvature = s.dot(change); curvature > 0) {
      const Eigen::MatrixXd V = one - s * change.transpose() / curvature;
      H = V * H * V.transpose() + s * s.transpose() / curvature;
    }
    x += s;
    here = there;
    report(step, here.value);
  }
  return x;
}
#endif  // DOC_EXAMPLES_BFGS_HPP_
