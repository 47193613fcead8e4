// Results and checks that a user's compiler flags and Eigen settings must not
// change.
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <vector>

#include <stan/math/gpu.hpp>

namespace {

namespace math = stan::math;
namespace offload = math::offload;
using Eigen::MatrixXd;

int failures = 0;

void expect(bool holds, int line) {
  if (!holds) std::printf("line %d fails\n", line);
  failures += holds ? 0 : 1;
}

template <typename Call>
bool is_refused(Call call) {
  try {
    call();
  } catch (const std::domain_error&) {
    return true;
  }
  return false;
}

#define EXPECT(...) expect(__VA_ARGS__, __LINE__)
#define EXPECT_REFUSED(...) expect(is_refused([&] { __VA_ARGS__; }), __LINE__)

MatrixXd two_by_two(double a, double b, double c, double d) {
  return (MatrixXd(2, 2) << a, b, c, d).finished();
}

/** From bits, which the compiler cannot assume to be finite. */
double from_bits(std::uint64_t given) {
  const volatile std::uint64_t hidden = given;
  const std::uint64_t bits = hidden;
  double value = 0;
  std::memcpy(&value, &bits, sizeof(value));
  return value;
}

void check_orders() {
  const MatrixXd a = two_by_two(1, 2, 3, 4);
  const MatrixXd s = two_by_two(4, 2, 2, 10);
  const math::matrix_gpu A(a);
  EXPECT(from_matrix_gpu(A * math::matrix_gpu(s)) == two_by_two(8, 22, 20, 46));
  EXPECT(from_matrix_gpu(math::matrix_gpu(2 * a).row(0)) == 2 * a.row(0));
  EXPECT(from_matrix_gpu(
             math::matrix_gpu(std::vector<double>{1, 3, 2, 4}, 2, 2)) == a);
  EXPECT(from_matrix_gpu(math::matrix_gpu_f(a)) == a.cast<float>());
  const math::lu_gpu f(A);
  EXPECT(from_matrix_gpu(f.matrixL() * f.matrixU())
             .isApprox(f.permutationP() * a));
  MatrixXd back(2, 2);
  math::copy(back, A.transpose());
  EXPECT(back == a.transpose());
  for (const int threshold : {0, 100}) {
    offload::set_threshold(threshold);
    EXPECT(offload::multiply(a, s) == two_by_two(8, 22, 20, 46));
    EXPECT(offload::cholesky_decompose(s).isApprox(two_by_two(2, 0, 1, 3)));
    EXPECT(offload::inverse(a).isApprox(two_by_two(-2, 1, 1.5, -0.5)));
    EXPECT(offload::mdivide_left_spd(s, s * a).isApprox(a));
    EXPECT(
        offload::mdivide_left_tri_low(a, two_by_two(1, 2, 15, 22)).isApprox(a));
  }
}

void check_refusals(double bad) {
  const math::matrix_gpu x(Eigen::Vector2d(0, 1));
  const MatrixXd s = two_by_two(4, 2, 2, 10);
  EXPECT_REFUSED(math::gpu::cov::exp_quad(1, bad));
  EXPECT_REFUSED(math::gpu::cov::dot_prod(bad));
  EXPECT_REFUSED(gp_log_marginal(math::gpu::cov::exp_quad(1, 1), x, x, bad));
  for (const MatrixXd& a :
       {two_by_two(bad, 2, 2, 10), two_by_two(4, bad, bad, 10)}) {
    EXPECT_REFUSED(math::check_symmetric("f", "A", math::matrix_gpu(a)));
    EXPECT_REFUSED(determinant(math::matrix_gpu(a)));
    for (const int threshold : {0, 100}) {
      offload::set_threshold(threshold);
      EXPECT_REFUSED(offload::cholesky_decompose(a));
      EXPECT_REFUSED(offload::inverse(a));
      EXPECT_REFUSED(offload::mdivide_left_tri_low(a, s));
    }
  }
}

}  // namespace

int main() try {
  check_orders();
  check_refusals(from_bits(0x7ff8000000000000));
  check_refusals(from_bits(0x7ff0000000000000));
  return failures;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
