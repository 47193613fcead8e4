// Launches the steps of scheme.cl for one product.
#ifndef STAN_MATH_GPU_BACKEND_NVIDIA_INT8_PRODUCT_HPP_
#define STAN_MATH_GPU_BACKEND_NVIDIA_INT8_PRODUCT_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cmath>
#include <utility>

#include "stan/math/gpu/backend/nvidia/int8/workspace.hpp"
#include "stan/math/gpu/core/allocate.hpp"

namespace stan::math::gpu::detail::nvidia {

/** Whether one operand is the other's leading rows. */
inline bool is_gram(const gemm_problem<double>& p) {
  const index rows = (std::min)(p.A.rows, p.B.rows);
  const view<double> A = p.A.top(rows), B = p.B.top(rows);
  return A.memory == B.memory && A.offset == B.offset &&
         A.row_stride == B.row_stride && A.col_stride == B.col_stride &&
         A.stored.low == B.stored.low && A.stored.high == B.stored.high;
}

/** A product of at most `longest` columns, without weights or a mirror. */
class int8_product {
 public:
  int8_product(stream& on, const int8_tuning& shapes,
               const gemm_problem<double>& p, int8_workspace workspace)
      : on_(on), shapes_(shapes), p_(p), workspace_(std::move(workspace)) {}

  /** Gives the tiles that it has finished, or none if that is all of them. */
  view<int> run() {
    if (p_.bound == error_bound::entrywise) {
      const index tile = shapes_.tile.columns;
      finished_ = allocate<int>(on_, round_up(p_.C.rows, tile) / mask_tile,
                                round_up(p_.C.cols, tile) / mask_tile);
    }
    if (is_gram(p_)) {
      a_ = b_ = measure(p_.A.rows > p_.B.rows ? p_.A : p_.B, 0);
    } else {
      balance();
      a_ = measure(p_.A, 1);
      b_ = measure(p_.B, -1);
    }
    if (!finished_.empty()) {
      // This brings the entries of a row whose sizes are alike to about 64, of
      // the 255 that fit.
      const int shift = 48 - std::ilogb(static_cast<double>(p_.A.cols)) / 2;
      for_each_piece(shift, [&](const piece& a, const piece& b) {
        multiply(a, b, 1 << (int8_guard_bits - 2 * shift));
      });
    }
    for_each_piece(
        0, [&](const piece& a, const piece& b) { make_in_blocks(a, b); });
    return finished_;
  }

 private:
  struct operand {
    view<double> entries;
    int side = 0;  ///< as balance_of takes it
    view<int> units;
  };

  /** Rows of an operand, with their planes. */
  struct piece {
    index first;
    index rows;
    planes bytes;
  };

  template <typename... Arguments>
  void start(const kernel_spec& spec, index groups,
             const Arguments&... arguments) {
    with_kernel(on_, spec,
                [&](kernel& k) { launch(on_, k, groups, arguments...); });
  }

  void balance() {
    const index k = p_.A.cols;
    largest_ = allocate<int>(on_, 2 * k, 1);
    on_.clear(largest_.buffer(), 2 * k * sizeof(cl_int));
    start(int8_balance.spec(shapes_),
          ceil_div(k, int8_scan) *
              (ceil_div(p_.A.rows, int8_span) + ceil_div(p_.B.rows, int8_span)),
          p_.A.transpose(), p_.B.transpose(), largest_.buffer());
  }

  operand measure(const view<double>& X, int side) {
    operand x{X, side, allocate<int>(on_, X.rows, 1)};
    start(int8_units.spec(shapes_), ceil_div(X.rows, int8_scan), X,
          largest_.buffer(), side, x.units.buffer());
    return x;
  }

  /** To residues, or with a shift to the guard's magnitudes. */
  piece convert(const operand& x, index first, index rows, index offset,
                int shift) {
    const int8_tile& tile = shapes_.tile;
    const planes to{offset, narrow(round_up(rows, tile.columns)),
                    narrow(ceil_div(p_.A.cols, tile.depth))};
    start(int8_residues.spec(shapes_),
          ceil_div(to.rows, int8_residues.group) * to.slabs * (tile.depth / 16),
          x.entries.below(first).top(rows), largest_.buffer(), x.side,
          x.units.buffer(), narrow(first), shift, finished_.empty() ? 0 : 1,
          workspace_.buffer(), to);
    return {first, rows, to};
  }

  piece part_of(piece x, index first, index most) const {
    x.bytes.offset += first * shapes_.tile.depth;
    return {x.first + first, (std::min)(most, x.rows - first), x.bytes};
  }

  static bool is_wanted(const view<double>& C) {
    return C.stored.high > -C.rows && C.stored.low < C.cols;
  }

  /** Converts the operands, as much at a time as the workspace holds. */
  template <typename Use>
  void for_each_piece(int shift, Use use) {
    const int8_workspace& w = workspace_;
    if (w.b_rows == 0) {
      const piece both =
          convert(a_, 0, a_.entries.rows, int8_workspace::a_offset, shift);
      return use(part_of(both, 0, p_.C.rows), part_of(both, 0, p_.C.cols));
    }
    piece a{-1, 0, {}};
    for (index j = 0; j < p_.C.cols; j += w.b_rows) {
      const piece b = convert(b_, j, (std::min)(w.b_rows, p_.C.cols - j),
                              w.b_offset(), shift);
      for (index i = 0; i < p_.C.rows; i += w.a_rows) {
        const index rows = (std::min)(w.a_rows, p_.C.rows - i);
        if (!is_wanted(p_.C.block(i, j, rows, b.rows))) continue;
        if (a.first != i)
          a = convert(a_, i, rows, int8_workspace::a_offset, shift);
        use(a, b);
      }
    }
  }

  view<double> part_of_c(const piece& a, const piece& b) const {
    return p_.C.block(a.first, b.first, a.rows, b.rows);
  }

  view<int> marks(const piece& a, const piece& b) const {
    if (finished_.empty()) return finished_;
    return finished_.below(a.first / mask_tile).right_of(b.first / mask_tile);
  }

  /** `guard` is as in product.cl. */
  void multiply(const piece& a, const piece& b, int guard) {
    start(int8_product_spec(shapes_),
          (guard > 0 ? 1 : int8_moduli) * ceil_div(a.rows, shapes_.tile.rows) *
              ceil_div(b.rows, shapes_.tile.columns),
          layout_of(part_of_c(a, b)), layout_of(p_.A.below(a.first)),
          layout_of(p_.B.below(b.first)), workspace_.buffer(), a.bytes, b.bytes,
          byte_offset{workspace_.c_offset()}, marks(a, b), guard);
  }

  void rebuild(const piece& a, const piece& b) {
    start(int8_rebuild.spec(shapes_),
          ceil_div(a.rows, shapes_.tile.rows) * ceil_div(b.rows, 8),
          part_of_c(a, b), p_.alpha, p_.beta, a_.units.buffer(),
          narrow(a.first), b_.units.buffer(), narrow(b.first), marks(a, b),
          workspace_.buffer(), byte_offset{workspace_.c_offset()});
  }

  void make_in_blocks(const piece& all_a, const piece& all_b) {
    const index height = workspace_.block_rows, width = workspace_.block_cols;
    for (index j = 0; j < all_b.rows; j += width) {
      for (index i = 0; i < all_a.rows; i += height) {
        const piece a = part_of(all_a, i, height), b = part_of(all_b, j, width);
        if (!is_wanted(part_of_c(a, b))) continue;
        multiply(a, b, 0);
        rebuild(a, b);
      }
    }
  }

  /** A `long` among a kernel's arguments. */
  struct byte_offset {
    cl_long bytes;
  };

  stream& on_;
  const int8_tuning& shapes_;
  const gemm_problem<double>& p_;
  const int8_workspace workspace_;
  view<int> largest_;
  view<int> finished_;
  operand a_;
  operand b_;
};

}  // namespace stan::math::gpu::detail::nvidia

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_BACKEND_NVIDIA_INT8_PRODUCT_HPP_
