// Products in double from products of bytes, where that is faster and as
// accurate.
#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_INT8_ENGINE_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_INT8_ENGINE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <atomic>
#include <mutex>
#include <optional>
#include <string>

#include "stan/math/gpu/backend/nvidia/int8/probe.hpp"

namespace stan::math::gpu::detail::nvidia {

class int8_engine {
 public:
  /** With no tuning it takes nothing. */
  explicit int8_engine(const std::optional<int8_tuning>& tuning)
      : shapes(tuning.value_or(int8_tuning{})), is_on_(tuning.has_value()) {}

  /** Whether it takes an m x n product of k columns. */
  bool takes(index m, index n, index k,
             error_bound bound = error_bound::normwise) const {
    return is_on_ && (bound == error_bound::normwise ? shapes.least
                                                     : shapes.least_guarded)
                         .admits(m, n, k);
  }

  /** What it adds to the back end's description. */
  std::string description() const {
    if (shapes.capability == 0) return "";
    const std::lock_guard<std::mutex> lock(mutex_);
    return is_on_ ? text(", with int8 products (", shapes.instruction(), ")")
                  : text(", without int8 products (", why_, ")");
  }

  /**
   * Gives false, having done nothing, unless it takes the product.
   * `in_fp64(part)` is to do what it leaves.
   */
  template <typename Native>
  bool gemm(stream& on, const gemm_problem<double>& p, Native in_fp64) {
    const index k = p.A.cols;
    if (!takes(p.C.rows, p.C.cols, k, p.bound) || p.C.is_batch() ||
        !p.weights.empty() || !passes_probe(on))
      return false;
    const index parts = ceil_div(k, shapes.longest);
    for (index s = 0; s < parts; ++s) {
      const index first = k * s / parts, end = k * (s + 1) / parts;
      gemm_problem<double> part = p;
      part.A = p.A.left(end).right_of(first);
      part.B = p.B.left(end).right_of(first);
      part.beta = s == 0 ? p.beta : 1;
      part.upper = upper_half::keep;
      if (!finish(on, part)) in_fp64(part);
    }
    if (p.upper == upper_half::mirror) {
      view<double> whole = p.C;
      whole.stored = {};
      assign(on, whole.strictly_upper(), p.C.transpose());
    }
    return true;
  }

  int8_tuning shapes;

 private:
  /** If it gives false, p says which tiles are left. */
  bool finish(stream& on, gemm_problem<double>& p) const {
    // The driver allocates at first use, and the workspace must not take the
    // room of a new C.
    cl_mem result = p.C.buffer();
    if (p.beta == 0) {
      on.call("clEnqueueMigrateMemObjects", [&] {
        return clEnqueueMigrateMemObjects(on.handle(), 1, &result, 0, 0,
                                          nullptr, nullptr);
      });
    }
    const auto workspace =
        take_workspace(on, shapes, p.C.rows, p.C.cols, p.A.cols, is_gram(p));
    if (!workspace) return false;
    p.finished = int8_product(on, shapes, p, *workspace).run();
    return p.finished.empty();
  }

  /** The probe launches every kernel, so none is unusable after it. It waits
   * for the first large product, as most programs have none. */
  bool passes_probe(stream& on) {
    const std::lock_guard<std::mutex> lock(mutex_);
    try {
      if (!is_probed_) int8_probe(on, shapes);
    } catch (const unusable_kernel& failure) {
      why_ = failure.why;
      is_on_ = false;
    }
    is_probed_ = true;
    return is_on_;
  }

  mutable std::mutex mutex_;
  std::atomic<bool> is_on_;
  bool is_probed_ = false;
  std::string why_;
};

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_INT8_ENGINE_HPP_
