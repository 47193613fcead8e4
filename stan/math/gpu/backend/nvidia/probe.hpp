// The known-answer check that a variant must pass before it is used.
#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_PROBE_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_PROBE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <system_error>
#include <utility>
#include <vector>

#include "stan/math/gpu/backend/nvidia/kernel.hpp"
#include "stan/math/gpu/runtime/transfer.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* probe_source =
#include "stan/math/gpu/backend/nvidia/probe.cl"
    ;  // NOLINT(whitespace/semicolon)

template <typename T>
kernel_spec probe_spec(const tuning& shapes) {
  const int order = shapes.dataflow.tile_m;
  constexpr int for_teams = 4 * 32 * (32 + 5);  // see batch/team.cl
  const int early_triangle = shapes.low_latency_tiles > 0
                                 ? order * (order + 6)
                                 : 0;  // see tile/solve_tile.cl
  int entries = (std::max)(
      {for_teams, shapes.low_latency.local_entries() + early_triangle,
       2 * order * (order + 5), shapes.sytd2.back().local_entries()});
  for (const tile_shape& tile : shapes.gemm)
    entries = (std::max)(entries, tile.local_entries());
  for (const thin_shape& tile : shapes.thin)
    entries = (std::max)(entries, tile.local_entries());
  kernel_spec spec =
      spec_of<T>(shapes, {"tensor_probe", "fma_probe"}, {probe_source}, 32);
  spec.define("LOCAL_ENTRIES", entries + 128);  // with barriers and weights
  return spec;
}

/**
 * Multiplies small integers, and compares.
 * @throw unusable_kernel if the device fails
 */
template <typename T>
void probe(stream& on, const tuning& shapes) {
  // A (16 x 16), B (16 x 8), C, and zeros for the kernel's own use.
  std::vector<T> data(1024);
  for (int e = 0; e < 384; ++e)
    data[e] = static_cast<T>((e * e + 3 * e) % 23 - 11);
  const std::size_t bytes = data.size() * sizeof(T);
  const cl::Buffer buffer(on.create_buffer(bytes));
  const auto move = [&](direction way) {
    transfer_directly(on, buffer(), reinterpret_cast<char*>(data.data()),
                      {bytes, 1, 0, 0, 0, way});
  };
  move(direction::to_device);
  with_kernel(on, probe_spec<T>(shapes),
              [&](kernel& k) { launch(on, k, 1, buffer()); });
  try {
    move(direction::to_host);
  } catch (const std::system_error& error) {
    throw unusable_kernel{"the known-answer check stopped with " +
                          error_name(error.code().value())};
  }
  for (int e = 0; e < 128; ++e) {
    T expected = 0;
    for (int k = 0; k < 16; ++k)
      expected += data[e % 16 + 16 * k] * data[256 + k + e / 16 * 16];
    if (data[384 + e] != expected)
      throw unusable_kernel{"the kernels failed their known-answer check"};
  }
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_PROBE_HPP_
