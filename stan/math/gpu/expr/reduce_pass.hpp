// One launch of reduce.cl.
#ifndef STAN_MATH_GPU_EXPR_REDUCE_PASS_HPP_
#define STAN_MATH_GPU_EXPR_REDUCE_PASS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>

#include "stan/math/gpu/core/allocate.hpp"
#include "stan/math/gpu/expr/formula.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* reduce_source =
#include "stan/math/gpu/expr/reduce.cl"
    ;  // NOLINT(whitespace/semicolon)

/** What reduce.cl can do with the terms; the numbers are its own. */
enum class reduction { sum, compensated_sum, max, argmax, log_sum_exp };

/** The entries to reduce: a view's shape, band and storage order. */
using domain = view<void>;

/** A kernel that reduces each column of a formula, and the shape of its launch.
 */
template <typename T>
class reduce_pass {
 public:
  /** `extra` is the second part of a term's partial result. */
  reduce_pass(stream& on, reduction kind, const formula<T>& f, const domain& D,
              const char* extra = "0")
      : on_(on),
        f_(f),
        domain_(D),
        kernel_(kernel_for(
            on, f.spec("reduce", reduce_source, on.device().group, D.count)
                    .define("REDUCTION", static_cast<int>(kind))
                    .define("EXTRA", extra)
                    .define("UNROLL", f.views().size() <= 4 ? run : 2))) {
    const int group = kernel_.group;
    lanes_ = D.by_rows()
                 ? group / power_of_two_for(D.cols, (std::min)(group, 64))
                 : power_of_two_for(D.rows / run, group);
    tile_cols_ = group == 1 ? (D.by_rows() ? 256 : 8) : group / lanes_;

    // Slices of the rows fill the device, and keep each chain of additions
    // short. Along rows fewer and longer ones are faster, and more so for one
    // operand.
    const index round = run * index{lanes_};
    const index along_rows = f.views().size() == 1 ? 4 : 8;
    const index groups_wanted =
        (D.by_rows() ? along_rows : 16) * on.device().info.compute_units;
    const index longest = group == 1 && D.by_rows() ? 8 : 128;
    slice_rows_ =
        round * std::clamp(ceil_div(D.rows * tiles(), round * groups_wanted),
                           index{4}, longest);
  }

  index slices() const {
    return (std::max)(ceil_div(domain_.rows, slice_rows_), index{1});
  }

  reduce_pass& in_one_slice() {
    slice_rows_ = (std::max)(domain_.rows, index{1});
    return *this;
  }

  /** C = alpha (results) / divisor + beta C, with a row for each slice; extras
   * go to E.
   */
  void enqueue(const view<T>& C, const view<void>& E = {}, T alpha = 1,
               T beta = 0, T divisor = 1) const {
    launch(on_, kernel_, tiles() * slices(), C, E, layout_of(domain_), alpha,
           beta, divisor, narrow(slice_rows_), tile_cols_, lanes_,
           int{domain_.by_rows()}, f_);
  }

 private:
  static constexpr int run = 8;  ///< rows that an item loads at once

  index tiles() const {
    return ceil_div(domain_.cols, tile_cols_) * domain_.count;
  }

  stream& on_;
  const formula<T>& f_;
  const domain& domain_;
  kernel& kernel_;
  int lanes_ = 1;
  int tile_cols_ = 1;
  index slice_rows_ = 1;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_EXPR_REDUCE_PASS_HPP_
