// The host code's main paths in eight threads, for the sanitizers.
#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

#include <stan/math/gpu.hpp>

namespace math = stan::math;

bool works(int n) {
  const Eigen::MatrixXd ones =
      Eigen::MatrixXd::Ones(n, n).triangularView<Eigen::Lower>();
  math::matrix_gpu A = multiply_transpose(math::matrix_gpu(ones));
  bool right = from_matrix_gpu(cholesky_decompose(A)) == ones &&
               trace(inverse_spd(A)) == 2 * n - 1 && determinant(A) == 1;
  right = right && gp_log_marginal_gradient(math::gpu::cov::dot_prod(1),
                                            A.col(0), A.col(1), 2)
                           .value < 0;
  const math::matrix_gpu large(
      Eigen::MatrixXd::Ones(1001, 1100));  // a threaded transfer
  right = right && from_matrix_gpu(large).sum() == 1001 * 1100;
  A.block(0, 1, 1, 1) += 1;
  try {
    cholesky_decompose(A);
  } catch (const std::domain_error&) {
    return right;
  }
  return false;
}

int main() {
  std::atomic<int> failures{0};
  std::vector<std::thread> threads;
  threads.reserve(8);
  for (int t = 0; t < 8; ++t)
    threads.emplace_back([&failures, t] { failures += works(30 + t) ? 0 : 1; });
  for (std::thread& thread : threads) thread.join();
  return failures;
}
