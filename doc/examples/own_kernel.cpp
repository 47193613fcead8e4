// Runs a kernel of one's own on a matrix_gpu: the logistic function, in place.
#include <exception>
#include <iostream>
#include <stan/math/gpu.hpp>

namespace math = stan::math;

constexpr const char* source = R"(
  #pragma OPENCL EXTENSION cl_khr_fp64 : enable
  __kernel void logistic(__global double* A, long stride) {
    __global double* a = A + get_global_id(0) + get_global_id(1) * stride;
    *a = 1 / (1 + exp(-*a));
  })";

void logistic(math::matrix_gpu* A) {
  if (A->size() == 0) return;
  math::opencl_context.register_kernels({"logistic"}, source);
  try {
    cl::Kernel kernel = math::opencl_context.get_kernel("logistic");
    kernel.setArg(0, A->buffer());
    kernel.setArg(1, cl_long{A->outer_stride()});
    math::opencl_context.queue().enqueueNDRangeKernel(
        kernel, cl::NullRange, cl::NDRange(A->rows(), A->cols()));
  } catch (const cl::Error& error) {
    math::check_opencl_error("logistic", error);
  }
}

int main() try {
  const Eigen::ArrayXXd a = Eigen::ArrayXXd::Random(5, 3);
  math::matrix_gpu A(a);
  logistic(&A);
  std::cout << from_matrix_gpu(A) << "\n";
  return from_matrix_gpu(A).array().isApprox(1 / (1 + (-a).exp())) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
