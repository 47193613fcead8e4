// The steps of the reduction to tridiagonal form.
#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_TRIDIAGONAL_STEPS_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_TRIDIAGONAL_STEPS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <array>

#include "stan/math/gpu/backend/portable/eigen/group_sums.hpp"
#include "stan/math/gpu/core/allocate.hpp"
#include "stan/math/gpu/core/larfg.hpp"
#include "stan/math/gpu/core/view_argument.hpp"
#include "stan/math/gpu/runtime/launch.hpp"

namespace stan::math::gpu::detail::portable {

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
  view<T> result;  ///< gets A's first diagonal entry, and the one to the left
                   ///< of that
};

/** Steps that update the whole matrix. */
template <typename T>
class sytd2_steps {
 public:
  explicit sytd2_steps(stream& on)
      : on_(on),
        kernel_(
            kernel_for(on, kernel_spec::of<T>("sytd2",
                                              {view_source, larfg_source,
                                               group_sums_source, sytd2_source},
                                              on.device().group))) {}

  void operator()(const tridiagonal_step<T>& s) const {
    constexpr index columns = 4;
    launch(on_, kernel_, (std::max)(ceil_div(s.A.rows - 1, columns), index{1}),
           s.A, s.now, s.next, s.result);
  }

 private:
  stream& on_;
  kernel& kernel_;
};

/** Steps that leave their updates in a panel. */
template <typename T>
class latrd_steps {
 public:
  static constexpr index panel = 32;

  explicit latrd_steps(stream& on)
      : on_(on), finish_(build("latrd_finish", most_rows)) {}

  /** P has the rows of s.A, and `done` steps in it. */
  void operator()(const tridiagonal_step<T>& s, const view<T>& P, int done) {
    const index m = s.A.rows;
    index rows = 2;
    while (rows < most_rows && m > rows * lanes_of(finish_) * tiles_across)
      rows *= 2;
    kernel*& products = products_[rows];
    if (products == nullptr) products = &build("latrd_products", rows);
    const index across = ceil_div(m, rows * lanes_of(*products)),
                tiles = across * (across + 1) / 2;
    reserve(m, across);
    const view<T> Y = Y_.left(across + 1);
    launch(on_, *products, 2 * done + 2 + tiles, s.A, P, s.now, Y,
           dots_.buffer(), done);
    launch(on_, finish_, ceil_div(m, lanes_of(finish_)), s.A, P, s.now, Y,
           dots_.buffer(), done, narrow(tiles), s.next, s.result);
  }

 private:
  static constexpr index tiles_across = 36;  ///< enough to fill a GPU
  static constexpr index most_rows = 8;      ///< of a tile, for each lane

  kernel& build(const char* name, index rows) const {
    return kernel_for(on_, kernel_spec::of<T>(name,
                                              {view_source, larfg_source,
                                               group_sums_source, latrd_source},
                                              on_.device().group)
                               .define("PANEL", panel)
                               .define("ROWS", rows));
  }

  static index lanes_of(const kernel& k) { return (std::min)(k.group, 32); }

  /** Space for the partial sums, at orders up to m. */
  void reserve(index m, index across) {
    if (across < Y_.cols) return;
    Y_ = allocate<T>(on_, m, across + 1);
    dots_ = allocate<T>(on_, 2 * panel + 2 + across * (across + 1) / 2, 1);
  }

  stream& on_;
  kernel& finish_;
  std::array<kernel*, most_rows + 1> products_ = {};  ///< by ROWS
  view<T> Y_;
  view<T> dots_;
};

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_TRIDIAGONAL_STEPS_HPP_
