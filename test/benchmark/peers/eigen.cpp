// Eigen on one core.
#include <memory>
#include <vector>

#include "test/benchmark/contest.hpp"

namespace benchmark {
namespace {

std::vector<route> routes(const problem& p) {
  const auto R = std::make_shared<MatrixXd>();
  const auto by = [R](auto call) {
    return std::vector<route>{
        {"Eigen", [=] { *R = call(); }, [=] { return *R; }}};
  };
  switch (p.kind) {
    case task::multiply:
      return by([&p] { return MatrixXd(p.A * p.B); });
    case task::cholesky:
      return by([&p] { return MatrixXd(p.A.llt().matrixL()); });
    case task::inverse:
      return by([&p] { return MatrixXd(p.A.inverse()); });
    default:
      return {};
  }
}

const bool entered = enter("eigen", routes);

}  // namespace
}  // namespace benchmark
