// One Cholesky factorisation, to time a cold start and the compiler.
#ifdef WITH_EIGEN
#include <Eigen/Dense>
#else
#include <stan/math/gpu.hpp>
#endif

int main() {
  const Eigen::MatrixXd A = 4 * Eigen::MatrixXd::Identity(1024, 1024);
#ifdef WITH_EIGEN
  const Eigen::MatrixXd L = A.llt().matrixL();
#else
  const Eigen::MatrixXd L =
      from_matrix_gpu(cholesky_decompose(stan::math::matrix_gpu(A)));
#endif
  return L(1023, 1023) == 2 ? 0 : 1;
}
