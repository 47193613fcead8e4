// OpenBLAS on all cores, through its Fortran names.
#include <memory>
#include <vector>

#include "test/benchmark/contest.hpp"

extern "C" {
void dgemm_(const char*, const char*, const int*, const int*, const int*,
            const double*, const double*, const int*, const double*, const int*,
            const double*, double*, const int*);
void dpotrf_(const char*, const int*, double*, const int*, int*);
void dpotri_(const char*, const int*, double*, const int*, int*);
void dgesv_(const int*, const int*, double*, const int*, int*, double*,
            const int*, int*);
}

namespace benchmark {
namespace {

void solve(const problem& p, MatrixXd* R) {
  const auto n = static_cast<int>(p.A.rows());
  const double one = 1;
  const double zero = 0;
  int info = 0;
  if (p.kind == task::multiply) {
    R->resize(n, n);
    dgemm_("N", "N", &n, &n, &n, &one, p.A.data(), &n, p.B.data(), &n, &zero,
           R->data(), &n);
  } else if (p.kind == task::inverse) {
    MatrixXd LU = p.A;
    std::vector<int> pivots(n);
    R->setIdentity(n, n);
    dgesv_(&n, &n, LU.data(), &n, pivots.data(), R->data(), &n, &info);
  } else {
    *R = p.A;
    dpotrf_("L", &n, R->data(), &n, &info);
    if (p.kind == task::inverse_spd) dpotri_("L", &n, R->data(), &n, &info);
  }
}

std::vector<route> routes(const problem& p) {
  if (p.kind != task::multiply && p.kind != task::cholesky &&
      p.kind != task::inverse_spd && p.kind != task::inverse)
    return {};
  const auto R = std::make_shared<MatrixXd>();
  return {{"OpenBLAS", [&p, R] { solve(p, R.get()); }, [R] { return *R; }}};
}

const bool entered = enter("openblas", routes);

}  // namespace
}  // namespace benchmark
