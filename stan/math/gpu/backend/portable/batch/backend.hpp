#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_BATCH_BACKEND_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_BATCH_BACKEND_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/portable/backend.hpp"
#include "stan/math/gpu/runtime/watchdog.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* packed_source =
#include "stan/math/gpu/backend/portable/batch/packed.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* potrf_items_source =
#include "stan/math/gpu/backend/portable/batch/potrf.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* trsm_items_source =
#include "stan/math/gpu/backend/portable/batch/trsm.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* getrf_items_source =
#include "stan/math/gpu/backend/portable/batch/getrf.cl"
    ;  // NOLINT(whitespace/semicolon)

/**
 * The steps of blas/ and lapack/ for all items of a batch at once. A failed
 * pivot is not reported, but stays on its item's diagonal.
 */
template <typename T>
class batch_backend : public backend<T> {
 public:
  explicit batch_backend(const device& on)
      : backend<T>(on, "for batches"), group_((std::min)(on.group, 128)) {}

  bool trsm(stream& on, const triangle<T>& A, const view<T>& X) override {
    if (A.order() > block()) return false;
    kernel& k = find(on, "trsm_items", triangle_source, trsm_items_source);
    launch_in_pieces(on, k, ceil_div(X.count * X.rows, k.group),
                     k.group * A.order() * A.order(), X, A.entries,
                     narrow(X.count), A.is_upper(), A.is_unit());
    return true;
  }

  bool potrf(stream& on, const view<T>& A, pivot_status /*unused*/) override {
    const index n = A.cols;
    if (n > block()) return false;
    kernel& k = find(on, "potrf_items", packed_source, potrf_items_source);
    const int lanes = power_of_two_for(n, k.group);
    launch_in_pieces(on, k, ceil_div(A.count, k.group / lanes),
                     k.group / lanes * n * n * n, A.top(n), narrow(A.count),
                     lanes);
    return trsm(on, lower_triangle(A.top(n)), A.below(n));
  }

  bool getrf(stream& on, const lu_panel<T>& panel) override {
    if (panel.width > block()) return false;
    const view<T>& A = panel.rows;
    kernel& k = find(on, "getrf_items", "", getrf_items_source);
    const int lanes = power_of_two_for(A.rows, k.group);
    launch_in_pieces(on, k, ceil_div(A.count, k.group / lanes),
                     k.group / lanes * A.cols * panel.width * panel.width, A,
                     panel.permutation, panel.swaps, narrow(A.count),
                     narrow(panel.first), narrow(panel.width), lanes);
    return true;
  }

 private:
  int block() const { return this->shapes.blocks.triangle; }

  kernel& find(stream& on, const char* name, const char* helpers,
               const char* source) const {
    return kernel_for(
        on, kernel_spec::of<T>(
                name, {view_source, status_source, helpers, source}, group_)
                .define("BLOCK", block())
                .define("SPACE", "__local"));
  }

  int group_;
};

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_BATCH_BACKEND_HPP_
