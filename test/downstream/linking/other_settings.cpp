// A user's file that uses the C++ bindings without exceptions, at another
// version. Linked first, its copies of their functions are the ones kept.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
#include <stan/math/gpu.hpp>

cl_int use_bindings_without_exceptions() {
  cl_int code = CL_SUCCESS;
  const cl::Buffer empty(stan::math::opencl_context.context(),
                         CL_MEM_READ_WRITE, 0, nullptr, &code);
  cl::Program program(stan::math::opencl_context.context(), "not OpenCL");
  return code != CL_SUCCESS ? program.build() : CL_SUCCESS;
}
