#include <system_error>

#include <stan/math/gpu.hpp>

extern "C" void* context_in_file();
extern "C" void* context_in_library();
cl_int use_bindings_without_exceptions();

int main() try {
  using stan::math::opencl_context;
  void* context = opencl_context.context()();
  if (context_in_file() != context || context_in_library() != context) return 1;
  if (use_bindings_without_exceptions() == CL_SUCCESS) return 2;
  try {
    opencl_context.register_kernels({"broken"}, "not OpenCL");
    opencl_context.get_kernel("broken");
  } catch (const std::system_error& error) {
    return error.code().value() == CL_BUILD_PROGRAM_FAILURE ? 0 : 3;
  }
  return 4;
} catch (...) {
  return 5;
}
