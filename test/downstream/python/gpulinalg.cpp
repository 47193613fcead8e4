// A Python module. pybind11 turns std::invalid_argument and std::domain_error
// into ValueError, and std::system_error into RuntimeError.
#if __has_include(<Python.h>)
#include <pybind11/eigen.h>
#include <pybind11/pybind11.h>

#include <stan/math/gpu.hpp>

using Eigen::MatrixXd;
using stan::math::matrix_gpu;

PYBIND11_MODULE(gpulinalg, module) {
  // Arguments are converted before the GIL is released, and results after.
  const pybind11::call_guard<pybind11::gil_scoped_release> without_gil;
  module.def(
      "cholesky",
      [](const MatrixXd& a) {
        return from_matrix_gpu(cholesky_decompose(matrix_gpu(a)));
      },
      without_gil);
  module.def(
      "solve",
      [](const MatrixXd& a, const MatrixXd& b) {
        return from_matrix_gpu(mdivide_left(matrix_gpu(a), matrix_gpu(b)));
      },
      without_gil);
  module.def(
      "multiply",
      [](const MatrixXd& a, const MatrixXd& b) {
        return from_matrix_gpu(matrix_gpu(a) * matrix_gpu(b));
      },
      without_gil);
}
#endif
