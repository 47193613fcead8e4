#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_BACKEND_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_BACKEND_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/backend/nvidia/gemm/gemm.hpp"
#include "stan/math/gpu/backend/nvidia/gemm/gemm_direct.hpp"
#include "stan/math/gpu/backend/nvidia/gemm/gemm_low_rank.hpp"
#include "stan/math/gpu/backend/nvidia/gemm/gemm_thin.hpp"
#include "stan/math/gpu/backend/nvidia/int8/engine.hpp"
#include "stan/math/gpu/backend/nvidia/probe.hpp"
#include "stan/math/gpu/backend/nvidia/routines/getrf.hpp"
#include "stan/math/gpu/backend/nvidia/routines/lookahead.hpp"
#include "stan/math/gpu/backend/nvidia/routines/potrf.hpp"
#include "stan/math/gpu/backend/nvidia/routines/sb2st.hpp"
#include "stan/math/gpu/backend/nvidia/routines/sytd2.hpp"
#include "stan/math/gpu/backend/nvidia/routines/trsm.hpp"
#include "stan/math/gpu/backend/nvidia/routines/trsv.hpp"
#include "stan/math/gpu/backend/portable/backend.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* driver_advice =
    "If NVIDIA's driver is there, name libnvidia-opencl.so.1 in "
    "/etc/OpenCL/vendors/nvidia.icd";

/** The driver reports a quarter of the card as a buffer's limit, but does not
 * enforce it. */
inline device_info with_true_limits(device_info info) {
  if (compute_capability(info) > 0) info.largest_allocation = info.global_bytes;
  return info;
}

/** The one that a device's back ends share. */
inline std::shared_ptr<cooperative_launcher> make_launcher() {
  return std::make_shared<cooperative_launcher>(
      (std::max)(panel_packets, sytd2_packets));
}

/**
 * Kernels whose groups wait for one another, through inline PTX: on the tensor
 * cores in double, or in plain multiply-adds. When a kernel of one variant is
 * unusable the next variant takes over, and at last the portable kernels, which
 * also take what is too large for these.
 */
template <typename T>
class backend final : public portable::backend<T> {
  using fallback = portable::backend<T>;

 public:
  /** `wanted` is the value of STAN_OPENCL_KERNELS. */
  backend(stream& on, const std::string& wanted,
          std::shared_ptr<cooperative_launcher> launcher)
      : fallback(on.device(), ""),
        variants(variants_for<T>(compute_capability(on.device().info), wanted)),
        int8(sizeof(T) == 8
                 ? int8_tuning_for(compute_capability(on.device().info), wanted)
                 : std::nullopt),
        capability_(compute_capability(on.device().info)),
        units_(on.device().info.compute_units),
        launcher_(std::move(launcher)) {
    if (int8.shapes.lu_block > 0) {
      int& block = this->shapes.blocks.lu_block;
      block = (std::min)(block, int8.shapes.lu_block);
    }
    if (variants.empty()) {
      why_ = "the device is of a compute capability below 7.0";
    } else if ((sizeof(T) == 8 && !on.device().info.fp64) ||
               on.device().info.local_bytes < 48 << 10) {
      why_ = "the device has no fp64, or too little local memory";
      variants.clear();
    }
    // The description tells of double; a program without floats need not wait
    // for their check.
    if (sizeof(T) == 8) start(on);
  }

  std::string description() const override {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (current_ == variants.size())
      return this->describe(why_) + int8.description();
    return text(variants[current_].is_tensor ? "tensor" : "fma",
                " (compute capability ", variants[current_].capability / 10,
                ".0", why_.empty() ? "" : "; ", why_, ")", int8.description());
  }

  double gflops(const device_info& info, index order) const override {
    return peak_gflops(info, fp64_lanes(capability_)) *
           (gains_by_halves(order / 2, order) ? int8.shapes.gain : 1);
  }

  void gemm(stream& on, const gemm_problem<T>& p) override {
    const auto natively = [&](const gemm_problem<T>& part) {
      if (!attempt(on, [&](const tuning& t) {
            return gemm_direct(on, t, part) || gemm_low_rank(on, t, part) ||
                   gemm_thin(on, t, part, *launcher_) ||
                   nvidia::gemm(on, t, part);
          }))
        fallback::gemm(on, part);
    };
    if constexpr (sizeof(T) == 8) {
      if (int8.gemm(on, p, natively)) return;
    }
    natively(p);
  }

  bool trsm(stream& on, const triangle<T>& A, const view<T>& X) override {
    return trsm_from(on, A, X, X) || fallback::trsm(on, A, X);
  }

  bool trsm_from(stream& on, const triangle<T>& A, const view<T>& B,
                 const view<T>& X) override {
    if (gains_by_halves(X.rows, X.cols)) return false;
    return attempt(
        on, [&](const tuning& t) { return nvidia::trsm(on, t, A, B, X); });
  }

  bool trsm_symmetric(stream& on, const view<T>& L, const view<T>& X) override {
    if (gains_by_halves(X.rows / 2, X.cols)) return false;
    return attempt(on,
                   [&](const tuning& t) {
                     return nvidia::trsm_symmetric(on, t, L, X);
                   }) ||
           fallback::trsm_symmetric(on, L, X);
  }

  bool trsv(stream& on, const triangle<T>& A, const view<T>& b,
            const view<T>& x) override {
    return attempt(
               on,
               [&](const tuning& t) { return nvidia::trsv(on, t, A, b, x); }) ||
           fallback::trsv(on, A, b, x);
  }

  bool potrf(stream& on, const view<T>& A, pivot_status pivots) override {
    if (gains_by_halves(A.rows - A.cols / 2, A.cols)) return false;
    return attempt(on,
                   [&](const tuning& t) {
                     return nvidia::potrf(on, t, A, pivots);
                   }) ||
           fallback::potrf(on, A, pivots);
  }

  bool getrf_step(stream& on, const lu_panel<T>& panel) override {
    return attempt(on, [&](const tuning& t) {
      return nvidia::getrf(on, t, panel, *launcher_);
    });
  }

  index columns_beside_getrf(index rows) const override {
    const std::size_t v = current_;
    return v < variants.size() ? lookahead_columns(variants[v], rows, units_)
                               : 0;
  }

  void gemm_beside_getrf(stream& on, const gemm_problem<T>& p) override {
    if (!attempt(on, [&](const tuning& t) {
          return nvidia::lookahead_gemm(on, t, p);
        }))
      gemm(on, p);
  }

  bool sytd2(stream& on, const tridiagonal_rest<T>& rest) override {
    return attempt(on, [&](const tuning& t) {
      return nvidia::sytd2(on, t, rest, *launcher_);
    });
  }

  void sb2st(stream& on, const view<T>& A) override {
    const int band = this->blocks().band;
    if (!attempt(
            on, [&](const tuning& t) { return nvidia::sb2st(on, t, A, band); }))
      fallback::sb2st(on, A);
  }

  /** `run(tuning)` for the first variant that works; false if none does. */
  template <typename Run>
  bool attempt(stream& on, Run run) {
    start(on);
    for (std::size_t v = current_; v < variants.size(); v = current_) {
      try {
        return run(variants[v]);
      } catch (const unusable_kernel& failure) {
        const std::lock_guard<std::mutex> lock(mutex_);
        if (current_ != v) continue;  // another thread met it too
        note(v, failure);
        start_variant(on, v + 1);
      }
    }
    return false;
  }

  std::vector<tuning> variants;  ///< best first
  int8_engine int8;

 private:
  /** Whether the product between the halves of these columns is one from bytes.
   */
  bool gains_by_halves(index rows, index columns) const {
    return int8.takes(rows, columns / 2, columns / 2);
  }

  void start(stream& on) {
    std::call_once(started_, [&] {
      const std::lock_guard<std::mutex> lock(mutex_);
      start_variant(on, 0);
    });
  }

  /** Takes the first variant from number v on that passes the probe. */
  void start_variant(stream& on, std::size_t v) {
    for (; v < variants.size(); ++v) {
      try {
        probe<T>(on, variants[v]);
        break;
      } catch (const unusable_kernel& failure) {
        note(v, failure);
      }
    }
    current_ = v;
  }

  void note(std::size_t v, const unusable_kernel& failure) {
    why_ += text(why_.empty() ? "" : "; ", "for ", variants[v].capability / 10,
                 ".0, ", failure.why);
  }

  const int capability_;
  const index units_;
  const std::shared_ptr<cooperative_launcher> launcher_;
  std::once_flag started_;
  mutable std::mutex mutex_;
  std::atomic<std::size_t> current_{0};
  std::string why_;
};

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_BACKEND_HPP_
