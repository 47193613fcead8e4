// With LD_PRELOAD, this makes a CPU's OpenCL device pass for an NVIDIA card of
// compute capability 9.0, with EMULATOR_UNITS multiprocessors or else 4. With
// EMULATOR_RESIDENT, only so many of them run groups. Kernels with inline PTX
// are compiled for the host, and run as they are enqueued; all others go to the
// driver. It checks their logic, but not the instructions themselves, the
// card's memory order or their speed.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "test/emulator/scheduler.hpp"
#include "test/support/interpose.hpp"

namespace {

namespace fs = std::filesystem;

cl_uint compute_units() {
  const char* wanted = std::getenv("EMULATOR_UNITS");
  return wanted != nullptr ? std::stoi(wanted) : 4;
}

struct emulated_kernel {
  std::vector<emulator::item_function> copies;
  std::string is_buffer;
  std::map<cl_uint, std::vector<char>> arguments;
};

std::mutex mutex;
thread_local cl_program latest = nullptr;
auto& programs = *new std::map<cl_program, emulated_kernel>;
auto& kernels = *new std::map<cl_kernel, emulated_kernel>;

/** It keeps what it compiles in the folder that EMULATOR_CACHE names. */
emulated_kernel load(const std::string& source) {
  const std::string stem = fs::path(std::getenv("EMULATOR_CACHE")) /
                           std::to_string(std::hash<std::string>()(source));
  const std::string own = stem + "-" + std::to_string(getpid());
  if (!fs::exists(stem + ".so")) {
    std::ofstream(own + ".cl") << source;
    setenv("EMULATED_SOURCE", (own + ".cl").c_str(), 1);
    if (std::system(
            "LD_PRELOAD= test/emulator/compile.py \"$EMULATED_SOURCE\"") != 0)
      std::abort();
    fs::rename(own + ".so", stem + ".so");
  }
  emulated_kernel k;
  const char* resident = std::getenv("EMULATOR_RESIDENT");
  for (cl_uint u = 0;
       u < (resident != nullptr ? std::stoul(resident) : compute_units());
       ++u) {
    const std::string file = own + "-" + std::to_string(u) + ".so";
    fs::copy_file(stem + ".so", file);
    void* library = dlopen(file.c_str(), RTLD_NOW);
    fs::remove(file);
    k.copies.push_back(
        reinterpret_cast<emulator::item_function>(dlsym(library, "run_item")));
    k.is_buffer = static_cast<const char*>(dlsym(library, "is_buffer"));
  }
  return k;
}

void run(emulated_kernel& k, cl_command_queue queue, int groups, int items) {
  std::map<cl_mem, void*> mapped;
  std::vector<void*> arguments;
  for (auto& [number, bytes] : k.arguments) {
    arguments.push_back(bytes.data());
    if (k.is_buffer.at(number) == '0') continue;
    cl_mem buffer = *reinterpret_cast<cl_mem*>(bytes.data());
    if (buffer == nullptr) continue;
    void*& address = mapped[buffer];
    arguments.back() = &address;
    if (address != nullptr) continue;
    std::size_t size = 0;
    REAL(clGetMemObjectInfo)(buffer, CL_MEM_SIZE, sizeof(size), &size, nullptr);
    address = REAL(clEnqueueMapBuffer)(queue, buffer, CL_TRUE,
                                       CL_MAP_READ | CL_MAP_WRITE, 0, size, 0,
                                       nullptr, nullptr, nullptr);
  }
  emulator::run(k.copies, arguments.data(), groups, items);
  for (const auto& [buffer, address] : mapped)
    REAL(clEnqueueUnmapMemObject)(queue, buffer, address, 0, nullptr, nullptr);
}

}  // namespace

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what,
                       std::size_t capacity, void* value, std::size_t* needed) {
  const auto say = [&](const auto& fact) {
    return test::answer(&fact, sizeof(fact), capacity, value, needed);
  };
  if (what == CL_DEVICE_EXTENSIONS)
    return say("cl_khr_fp64 cl_nv_device_attribute_query");
  if (what == CL_DEVICE_MAX_COMPUTE_UNITS) return say(compute_units());
  if (what == 0x4000) return say(9);
  if (what == 0x4001) return say(0);
  return REAL(clGetDeviceInfo)(device, what, capacity, value, needed);
}

/** The driver gets an empty kernel of the same name. */
cl_program clCreateProgramWithSource(cl_context context, cl_uint count,
                                     const char** strings,
                                     const std::size_t* lengths, cl_int* code) {
  const std::string source =
      lengths != nullptr ? std::string(strings[0], lengths[0]) : strings[0];
  // A source that a test has broken goes to the driver, to be refused.
  const bool has_ptx = source.find("#define CAPABILITY") != std::string::npos &&
                       source.find("#error") == std::string::npos;
  const std::string empty = source.substr(0, source.find("#define KERNEL")) +
                            "__kernel void NAME(void) {}";
  const char* letters = empty.c_str();
  cl_program program = has_ptx ? REAL(clCreateProgramWithSource)(
                                     context, 1, &letters, nullptr, code)
                               : REAL(clCreateProgramWithSource)(
                                     context, count, strings, lengths, code);
  const std::lock_guard<std::mutex> lock(mutex);
  programs.erase(program);
  if (has_ptx) programs[program] = load(source);
  latest = program;
  return program;
}

/** It stands for the program that this thread made last. */
cl_program clCreateProgramWithBinary(cl_context context, cl_uint count,
                                     const cl_device_id* devices,
                                     const std::size_t* lengths,
                                     const unsigned char** binaries,
                                     cl_int* states, cl_int* code) {
  cl_program program = REAL(clCreateProgramWithBinary)(
      context, count, devices, lengths, binaries, states, code);
  const std::lock_guard<std::mutex> lock(mutex);
  programs.erase(program);
  if (programs.count(latest) != 0) programs[program] = programs[latest];
  return program;
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* code) {
  cl_kernel kernel = REAL(clCreateKernel)(program, name, code);
  const std::lock_guard<std::mutex> lock(mutex);
  kernels.erase(kernel);
  if (programs.count(program) != 0) kernels[kernel] = programs[program];
  return kernel;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, std::size_t bytes,
                      const void* value) {
  const std::lock_guard<std::mutex> lock(mutex);
  if (kernels.count(kernel) == 0)
    return REAL(clSetKernelArg)(kernel, index, bytes, value);
  const auto* first = static_cast<const char*>(value);
  kernels[kernel].arguments[index].assign(first, first + bytes);
  return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel,
                              cl_uint dimensions, const std::size_t* offset,
                              const std::size_t* global,
                              const std::size_t* local, cl_uint waits,
                              const cl_event* wait_for, cl_event* event) {
  const std::lock_guard<std::mutex> lock(mutex);
  if (kernels.count(kernel) == 0)
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset,
                                        global, local, waits, wait_for, event);
  run(kernels[kernel], queue, static_cast<int>(*global / *local),
      static_cast<int>(*local));
  return REAL(clEnqueueMarkerWithWaitList)(queue, waits, wait_for, event);
}
