#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_BATCH_BACKEND_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_BATCH_BACKEND_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/nvidia/backend.hpp"
#include "stan/math/gpu/backend/portable/batch/backend.hpp"
#include "stan/math/gpu/core/symmetry.hpp"

namespace stan::math::gpu::detail::nvidia {

inline constexpr const char* team_source =
#include "stan/math/gpu/backend/nvidia/batch/team.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* team_potrf_source =
#include "stan/math/gpu/backend/nvidia/batch/potrf.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* team_trsm_source =
#include "stan/math/gpu/backend/nvidia/batch/trsm.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* team_trsv_source =
#include "stan/math/gpu/backend/nvidia/batch/trsv.cl"
    ;  // NOLINT(whitespace/semicolon)
inline constexpr const char* team_inverse_source =
#include "stan/math/gpu/backend/nvidia/batch/inverse.cl"
    ;  // NOLINT(whitespace/semicolon)

/** A kernel that builds on team.cl. */
struct team_kernel {
  const char* name;
  const char* source;

  static constexpr int group = 128;

  template <typename T>
  kernel_spec spec(const tuning& shapes, int side) const {
    kernel_spec made = spec_of<T>(
        shapes, {name, name}, {symmetry_source, team_source, source}, group);
    made.define("SIDE", side);
    return made;
  }
};

inline constexpr team_kernel team_potrf{"team_potrf", team_potrf_source},
    team_trsm{"team_trsm", team_trsm_source},
    team_trsv{"team_trsv", team_trsv_source},
    team_inverse{"team_inverse", team_inverse_source};

/** Batches whose items' rows stay in registers. It uses the variant that the
 * back end for single matrices does. */
template <typename T>
class batch_backend final : public portable::batch_backend<T> {
  using fallback = portable::batch_backend<T>;

 public:
  batch_backend(const device& on, backend<T>& single)
      : fallback(on), single_(single) {}

  bool checked_potrf(stream& on, const view<T>& A, const view<T>& L) override {
    const index n = A.rows;
    if (n > largest_order || A.row_stride != 1) return false;
    // Too few items to fill the device get a whole group each.
    const bool is_few = A.count < 16 * index{on.device().info.compute_units};
    const int teams = n > 2 * warp && is_few ? team_kernel::group / warp : 1;
    return run(on, team_potrf, n, [&](kernel& k, index per_group) {
      launch_in_pieces(on, k, ceil_div(A.count * teams, per_group),
                       per_group / teams * n * n * n, A, L, narrow(A.count),
                       teams, static_cast<T>(symmetry_floor_ratio<T>),
                       static_cast<T>(symmetry_tolerance<T>));
    });
  }

  bool trsm(stream& on, const triangle<T>& A, const view<T>& X) override {
    const index n = A.order();
    const auto by_rows = [&](kernel& k, index per_group) {
      launch_in_pieces(on, k, ceil_div(X.count * X.rows, per_group),
                       per_group * n * n, X, A.entries, narrow(X.count),
                       A.is_upper(), A.is_unit());
    };
    const auto by_tiles = [&](kernel& k, index per_group) {
      launch(on, k,
             ceil_div(X.count * ceil_div(X.rows, side_for(n)), per_group), X,
             A.entries, narrow(X.count), A.is_upper(), A.is_unit());
    };
    return (X.rows <= 4 ? n <= largest_order && run(on, team_trsv, n, by_rows)
                        : n <= warp && run(on, team_trsm, n, by_tiles)) ||
           fallback::trsm(on, A, X);
  }

  bool getrf_step(stream& on, const lu_panel<T>& panel) override {
    return single_.attempt(
        on, [&](const tuning& t) { return getrf_items(on, t, panel); });
  }

  bool checked_inverse(stream& on, const view<T>& A, const view<T>& C,
                       T tolerance, cl_mem word) override {
    return A.rows <= warp &&
           run(on, team_inverse, A.rows, [&](kernel& k, index per_group) {
             launch(on, k, ceil_div(A.count, per_group), A, C, narrow(A.count),
                    tolerance, word);
           });
  }

 private:
  static constexpr int warp = 32;
  static constexpr index largest_order = 512;

  static int side_for(index order) {
    return (std::max)(power_of_two_for(order, warp), 8);
  }

  /** Calls `start(kernel, teams in a group)`; false if no variant works. */
  template <typename Start>
  bool run(stream& on, const team_kernel& what, index order, Start start) {
    const int side = side_for(order);
    return single_.attempt(on, [&](const tuning& t) {
      with_kernel(on, what.spec<T>(t, side),
                  [&](kernel& k) { start(k, k.group / side); });
      return true;
    });
  }

  backend<T>& single_;
};

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_BATCH_BACKEND_HPP_
