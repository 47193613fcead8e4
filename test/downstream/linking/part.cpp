// Built as a second source file, and as shared libraries; NAME names its
// function.
#include <stan/math/gpu.hpp>

#ifndef NAME
#define NAME context_in_file
#endif

/** Leaves work queued, and gives the context that this file sees. */
extern "C" void* NAME() {
  static stan::math::matrix_gpu kept(50, 50);
  kept += 1;
  return stan::math::opencl_context.context()();
}
