// Decides whether a device takes the tensor path.
#ifndef STAN_MATH_GPU_RUNTIME_TENSOR_PATH_HPP_
#define STAN_MATH_GPU_RUNTIME_TENSOR_PATH_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "stan/math/gpu/runtime/launch.hpp"
#include "stan/math/gpu/runtime/transfer.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* ptx_source =
#include "stan/math/gpu/kernels/nvidia/ptx.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* probe_source =
#include "stan/math/gpu/kernels/nvidia/probe.cl"
    ;  // NOLINT(whitespace/semicolon)

/** Tile rows for which a dataflow kernel has counters. */
inline constexpr std::int64_t most_tile_rows = 1 << 14;

/** A recipe for a kernel of the tensor path; `sources` start with ptx.cl. */
inline recipe tensor_recipe(const device& on, const char* name,
                            const source_list& sources, int group) {
  recipe made = recipe::of<double>(name, sources, group);
  made.define("CAPABILITY", on.tensor_shapes.capability);
  return made;
}

/** Multiplies small integers on the tensor cores, and compares. */
STAN_MATH_GPU_RARE inline bool passes_known_answer_check(device* on,
                                                         kernel* probe) {
  std::array<double, 512> data{};  // A (16 x 16), B (16 x 8), then C
  for (int e = 0; e < 384; ++e) data[e] = (e * e + 3 * e) % 23 - 11;
  const cl::Buffer buffer(on->create_buffer(sizeof(data)));
  const auto send = [&](bool to_device) {
    transfer_directly(on, buffer(), reinterpret_cast<char*>(data.data()),
                      {sizeof(data), 1, 0, 0, 0, to_device});
  };
  send(true);
  launch(on, probe, 1, buffer());
  send(false);
  for (int e = 0; e < 128; ++e) {
    double expected = 0;
    for (int k = 0; k < 16; ++k)
      expected += data[e % 16 + 16 * k] * data[256 + k + e / 16 * 16];
    if (data[384 + e] != expected) return false;
  }
  return true;
}

STAN_MATH_GPU_RARE inline void choose_kernel_path(device* on) {
  const std::string wanted = environment_choice(
      "STAN_OPENCL_KERNELS", {"portable", "tensor", "tensor80"});
  const int capability = on->info.compute_capability;
  if (wanted == "portable")
    return on->use_portable_path("STAN_OPENCL_KERNELS asks for it");
  if (!on->info.fp64 || (capability != 90 && capability != 80)) {
    return on->use_portable_path(
        "the device is not of compute capability 8.0 or 9.0");
  }
  if (on->info.local_bytes < 48 << 10)
    return on->use_portable_path("the device has too little local memory");
  on->tensor_shapes = capability == 80 || wanted == "tensor80"
                          ? tensor_80_tuning
                          : tensor_90_tuning;
  kernel* probe = on->tensor_kernel(
      tensor_recipe(*on, "probe", {ptx_source, probe_source}, 32));
  if (probe == nullptr) return;
  if (!passes_known_answer_check(on, probe)) {
    return on->use_portable_path(
        "its fast kernels failed their known-answer check");
  }
  const auto zeroed = [on](cl::Buffer* buffer, std::size_t bytes) {
    (*buffer)() = on->create_buffer(bytes);
    on->clear((*buffer)(), bytes);
  };
  zeroed(&on->progress, (most_tile_rows + 2) * sizeof(cl_int));
  zeroed(&on->mail, (on->tensor_shapes.trsv_order + 1) * sizeof(cl_ulong2));
  on->start_tensor_path();
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_TENSOR_PATH_HPP_
