// Preloaded into a program, this gives its device 600 MiB.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <cstddef>

namespace {

std::size_t room = std::size_t{600} << 20;

/** R opens the loader for its package alone, so RTLD_NEXT would not find it. */
template <typename Function>
Function* drivers(const char* name) {
  static void* const loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
  return reinterpret_cast<Function*>(dlsym(loader, name));
}

}  // namespace

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, std::size_t size,
                      void* host_ptr, cl_int* errcode_ret) {
  if (size > room) {
    *errcode_ret = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return nullptr;
  }
  room -= size;
  return drivers<decltype(clCreateBuffer)>("clCreateBuffer")(
      context, flags, size, host_ptr, errcode_ret);
}

cl_int clReleaseMemObject(cl_mem memobj) {
  std::size_t size = 0;
  drivers<decltype(clGetMemObjectInfo)>("clGetMemObjectInfo")(
      memobj, CL_MEM_SIZE, sizeof(size), &size, nullptr);
  room += size;
  return drivers<decltype(clReleaseMemObject)>("clReleaseMemObject")(memobj);
}
