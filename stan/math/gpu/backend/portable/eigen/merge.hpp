#ifndef STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_MERGE_HPP_
#define STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_MERGE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/backend/portable/eigen/group_sums.hpp"
#include "stan/math/gpu/core/allocate.hpp"
#include "stan/math/gpu/core/view_argument.hpp"
#include "stan/math/gpu/runtime/launch.hpp"
#include "stan/math/gpu/runtime/watchdog.hpp"

namespace stan::math::gpu::detail::portable {

inline constexpr const char* merge_source =
#include "stan/math/gpu/backend/portable/eigen/merge.cl"
    ;  // NOLINT(whitespace/semicolon)

/** The kernels of merge.cl, and their tables, for one tridiagonal matrix. */
template <typename T>
class merge_kernels {
 public:
  merge_kernels(stream& on, const view<T>& tridiagonal)
      : on_(on),
        tridiagonal_(tridiagonal),
        reals_(allocate<T>(on, 10 * n(), 1)),
        integers_(allocate<int>(on, 4 * n() + 1, 1)) {}

  /** Each eigenvector's eigenvalue. */
  view<T> values() const { return reals_.top(n()); }

  /** After sort(): the values rising within each block, and whose they are. */
  view<T> sorted_values() const { return reals_.below(n()).top(n()); }
  view<int> sources() const { return integers_.top(n()); }

  /** One integer, which a root that is not found sets. */
  view<int> failed() const { return integers_.below(4 * n()); }

  void sort(int depth, const view<T>& Q) const {
    run("merge_sort", depth, n(), Q);
  }

  /** Joins the halves of each block, whose eigenvectors are in Q. The block's
   * own are those of Q U^T. */
  void merge(int depth, const view<T>& Q, const view<T>& U) const {
    sort(depth, Q);
    run("merge_deflate", depth, n());
    run("merge_roots", depth, n() * build("merge_roots").group);
    run("merge_weights", depth, n());
    run("merge_vectors", depth, n(), U);
  }

  /** C = Q U^T within each block. */
  void multiply(int depth, const view<T>& Q, const view<T>& U,
                const view<T>& C) const {
    run("merge_product", depth, n() * block_size(depth), Q, U, C);
  }

  index block_size(int depth) const { return ceil_div(n(), index{1} << depth); }

 private:
  index n() const { return tridiagonal_.rows; }

  /** Items have long loops, so small groups spread them over a GPU. */
  kernel& build(const char* name) const {
    const int group = on_.device().kind == device_class::cpu
                          ? 1
                          : (std::min)(on_.device().group, 32);
    return kernel_for(
        on_, kernel_spec::of<T>(
                 name, {view_source, group_sums_source, merge_source}, group));
  }

  template <typename... More>
  void run(const char* name, int depth, index items,
           const More&... more) const {
    kernel& k = build(name);
    const index groups = ceil_div(items, k.group);
    const index at_once = pieces_per_launch(
        on_.device().info,
        200.0 * k.group * static_cast<double>(block_size(depth)));
    for (index first = 0; first < groups; first += at_once) {
      launch(on_, k, (std::min)(at_once, groups - first), tridiagonal_,
             reals_.buffer(), integers_.buffer(), depth,
             narrow(first * k.group), more...);
    }
  }

  stream& on_;
  view<T> tridiagonal_;
  view<T> reals_;
  view<int> integers_;
};

}  // namespace stan::math::gpu::detail::portable

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_PORTABLE_EIGEN_MERGE_HPP_
