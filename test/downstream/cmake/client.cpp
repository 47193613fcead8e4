// Multiplies, factors and inverts; with STAN_OPENCL, on the device.
#include <exception>
#include <iostream>
#include <stan/math/gpu.hpp>

int main() try {
  namespace offload = stan::math::offload;
  offload::set_threshold(0);
  const Eigen::MatrixXd L =
      Eigen::MatrixXd::Ones(40, 40).triangularView<Eigen::Lower>();
  const Eigen::MatrixXd A = offload::multiply(L, L.transpose());
  std::cout << "version " << STAN_MATH_GPU_VERSION
            << (offload::uses_device(offload::function::multiply, 40)
                    ? " on the device\n"
                    : " on the host\n");
  return offload::cholesky_decompose(A) == L &&
                 offload::inverse_spd(A).trace() == 79
             ? 0
             : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
