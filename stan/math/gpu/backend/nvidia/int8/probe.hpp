// The known-answer check that products from bytes must pass before they are
// used.
#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_INT8_PROBE_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_INT8_PROBE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <limits>
#include <vector>

#include "stan/math/gpu/backend/nvidia/int8/product.hpp"
#include "stan/math/gpu/expr/host_copy.hpp"

namespace stan::math::gpu::detail::nvidia {

/**
 * Multiplies integers of 22 bits, in more slabs than there are stages. A's last
 * row has a NaN, so the guard must stop the second tile, and pass the first.
 * @throw unusable_kernel if the device fails
 */
inline void int8_probe(stream& on, const int8_tuning& shapes) {
  const index m = shapes.tile.rows + 1, n = 20;
  const index k = (shapes.tile.stages + 1) * index{shapes.tile.depth};
  const index rows = m + n;  // A above B
  std::vector<double> entries(rows * k);
  for (index e = 0; e < rows * k; ++e)
    entries[e] = static_cast<double>(e * e * 7919 % 4194301 - 2097150);
  entries[m - 1] = std::numeric_limits<double>::quiet_NaN();
  const view<double> both = allocate<double>(on, rows, k);
  const view<double> C = zeros<double>(on, m, n);
  upload(on, both, entries.data(), rows);
  const gemm_problem<double> p{1, both.top(m),      both.below(m),   0,
                               C, workspace::ample, upper_half::keep};
  int8_workspace w = plan_workspace(shapes, m, n, k, false, 1 << 26);
  w.allocate(on);
  int8_product(on, shapes, p, w).run();

  const std::vector<double> found = download(on, C);
  for (index e = 0; e < m * n; ++e) {
    const index i = e % m, j = m + e / m;
    double expected = 0;
    for (index l = 0; l < k && i < m - 1; ++l)
      expected += entries[i + l * rows] * entries[j + l * rows];
    if (found[e] != expected)
      throw unusable_kernel{"the kernels failed their known-answer check"};
  }
}

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_INT8_PROBE_HPP_
