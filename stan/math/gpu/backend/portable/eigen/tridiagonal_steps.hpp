// The steps of the reduction to tridiagonal form.
#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_TRIDIAGONAL_STEPS_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_TRIDIAGONAL_STEPS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/core/allocate.hpp"
#include "stan/math/gpu/core/larfg.hpp"
#include "stan/math/gpu/core/view_argument.hpp"
#include "stan/math/gpu/runtime/launch.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* group_sums_source =
#include "stan/math/gpu/backend/portable/eigen/group_sums.cl"
    ;  // NOLINT(whitespace/semicolon)

inline constexpr const char* sytd2_source =
#include "stan/math/gpu/backend/portable/eigen/sytd2.cl"
    ;  // NOLINT(whitespace/semicolon)

inline constexpr const char* latrd_source =
#include "stan/math/gpu/backend/portable/eigen/latrd.cl"
    ;  // NOLINT(whitespace/semicolon)

/** What a step reads and writes; the kernels say more. */
template <typename T>
struct tridiagonal_step {
  view<T> A;       ///< the trailing matrix. The column to its left gets v
  view<T> now;     ///< x and z
  view<T> next;    ///< the same for the step after
  view<T> result;  ///< gets A's first diagonal entry, and the one to the left of that
};

/** Steps that update the whole matrix. */
template <typename T>
class sytd2_steps {
 public:
  explicit sytd2_steps(stream& on)
      : on_(on),
        kernel_(kernel_for(on, kernel_spec::of<T>("sytd2", {view_source, larfg_source, group_sums_source, sytd2_source},
                                                  on.device().group))) {}

  void operator()(const tridiagonal_step<T>& s) const {
    constexpr index columns = 4;
    launch(on_, kernel_, (std::max)(ceil_div(s.A.rows - 1, columns), index{1}), s.A, s.now, s.next, s.result);
  }

 private:
  stream& on_;
  kernel& kernel_;
};

/** Steps that leave their updates in a panel, for matrices of order up to n. */
template <typename T>
class latrd_steps {
 public:
  static constexpr index panel = 32;

  latrd_steps(stream& on, index n)
      : on_(on),
        products_(build(on, "latrd_products")),
        finish_(build(on, "latrd_finish")),
        Y_(allocate<T>(on, n, most_tiles(n) + 1)),
        dots_(allocate<T>(on, 2 * panel + 2 + most_tiles(n) * (most_tiles(n) + 1) / 2, 1)) {}

  /** P has the rows of s.A, and `done` steps in it. */
  void operator()(const tridiagonal_step<T>& s, const view<T>& P, int done) const {
    const index m = s.A.rows, lanes = lanes_of(products_);
    const index side = lanes * std::clamp<index>(ceil_div(m, lanes * tiles_across), 1, most_rows);
    const index across = ceil_div(m, side), tiles = across * (across + 1) / 2;
    const view<T> Y = Y_.left(across + 1);
    launch(on_, products_, 2 * done + 2 + tiles, s.A, P, s.now, Y, dots_.buffer(), done, narrow(side));
    launch(on_, finish_, ceil_div(m, lanes_of(finish_)), s.A, P, s.now, Y, dots_.buffer(), done, narrow(tiles),
           s.next, s.result);
  }

 private:
  static constexpr index tiles_across = 32;  ///< enough to fill a GPU
  static constexpr index most_rows = 8;      ///< of a tile, for each lane

  static kernel& build(stream& on, const char* name) {
    return kernel_for(on, kernel_spec::of<T>(name, {view_source, larfg_source, group_sums_source, latrd_source},
                                             on.device().group)
                              .define("PANEL", panel));
  }

  static index lanes_of(const kernel& k) { return (std::min)(k.group, 32); }

  index most_tiles(index n) const { return (std::max)(tiles_across, ceil_div(n, lanes_of(products_) * most_rows)); }

  stream& on_;
  kernel& products_;
  kernel& finish_;
  view<T> Y_;
  view<T> dots_;
};

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_TRIDIAGONAL_STEPS_HPP_
