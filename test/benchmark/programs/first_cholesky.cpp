// One Cholesky factorisation, to time a cold start.
#include <stan/math/gpu.hpp>

int main() {
  const Eigen::MatrixXd A = 4 * Eigen::MatrixXd::Identity(1024, 1024);
  const Eigen::MatrixXd L =
      from_matrix_gpu(cholesky_decompose(stan::math::matrix_gpu(A)));
  return L(1023, 1023) == 2 ? 0 : 1;
}
