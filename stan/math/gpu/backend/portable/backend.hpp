#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_BACKEND_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_BACKEND_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <string>
#include <utility>

#include "stan/math/gpu/backend/portable/cholesky/potrf.hpp"
#include "stan/math/gpu/backend/portable/eigen/sb2st.hpp"
#include "stan/math/gpu/backend/portable/gemm/gemm.hpp"
#include "stan/math/gpu/backend/portable/lu/getrf.hpp"
#include "stan/math/gpu/backend/portable/qr/getrfnp.hpp"
#include "stan/math/gpu/backend/portable/triangular/trsm.hpp"
#include "stan/math/gpu/backend/portable/triangular/trsv.hpp"

namespace stan::math::gpu::detail::portable {

/**
 * OpenCL C 1.2 for any device: within 32 KiB of local memory, and with no group
 * that waits for another. A vendor's back end derives from it, and replaces
 * what it can do better.
 */
template <typename T>
class backend : public detail::backend<T> {
 public:
  /** `why` says why the device has no faster kernels. */
  backend(const device& on, std::string why)
      : shapes(choose_tuning(on)), why_(std::move(why)) {}

  std::string description() const override { return describe(why_); }

  block_sizes blocks() const override { return shapes.blocks; }

  void gemm(stream& on, const gemm_problem<T>& p) override {
    portable::gemm(on, shapes, p);
  }

  bool trsm(stream& on, const triangle<T>& A, const view<T>& X) override {
    if (A.order() > shapes.blocks.triangle) return false;
    portable::trsm(on, shapes, A, X);
    return true;
  }

  bool trsm_symmetric(stream& on, const view<T>& L, const view<T>& X) override {
    if (L.rows > shapes.blocks.triangle) return false;
    portable::trsm_symmetric(on, shapes, L, X);
    return true;
  }

  bool trsv(stream& on, const triangle<T>& A, const view<T>& b,
            const view<T>& x) override {
    if (A.order() > shapes.blocks.trsv) return false;
    portable::trsv(on, shapes, A, b, x);
    return true;
  }

  bool potrf(stream& on, const view<T>& A, pivot_status pivots) override {
    if (A.cols > shapes.potrf_width) return false;
    portable::potrf(on, shapes, A, pivots);
    return true;
  }

  bool getrf(stream& on, const lu_panel<T>& panel) override {
    if (panel.width > shapes.blocks.lu_panel) return false;
    portable::getrf(on, shapes, panel);
    return true;
  }

  void getrfnp(stream& on, const view<T>& A) override {
    portable::getrfnp(on, shapes, A);
  }

  bool sytd2(stream& /*on*/, const tridiagonal_rest<T>& /*rest*/) override {
    return false;
  }

  void sb2st(stream& on, const view<T>& A) override {
    portable::sb2st(on, shapes, A);
  }

  tuning shapes;

 protected:
  std::string describe(const std::string& why) const {
    return text("portable (", shapes.name, " tuning; ", why, ")");
  }

 private:
  std::string why_;
};

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_BACKEND_HPP_
