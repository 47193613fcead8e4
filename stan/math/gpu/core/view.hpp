// The view that all internal code works on.
#ifndef STAN_MATH_GPU_CORE_VIEW_HPP_
#define STAN_MATH_GPU_CORE_VIEW_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <memory>
#include <type_traits>
#include <utility>

#include "stan/math/gpu/core/band.hpp"
#include "stan/math/gpu/runtime/memory/allocation.hpp"

namespace stan::math::gpu::detail {

/** T, where it must not take part in deduction. */
template <typename T>
using same = typename std::common_type<T>::type;

/**
 * Entry (i, j) is at offset + i * row_stride + j * col_stride in the buffer, if
 * it is in the stored band. Outside that it is zero, and is neither read nor
 * written. Blocks, transposes, diagonals and triangles are all of this form.
 *
 * A view may stand for a batch of `count` such matrices, batch_stride apart.
 * T is double or float, or int for a buffer of indices.
 */
template <typename T>
struct view {
  std::shared_ptr<allocation> memory;  ///< none for an empty matrix
  index rows = 0;
  index cols = 0;
  index offset = 0;
  index row_stride = 1;
  index col_stride = 1;
  band stored = {};
  index count = 1;
  index batch_stride = 0;

  bool empty() const { return rows == 0 || cols == 0 || count == 0; }
  /** False for a single matrix, which all items of a batch may share. */
  bool is_batch() const { return batch_stride != 0; }
  bool is_lower() const { return stored.high <= 0; }
  bool is_upper() const { return stored.low >= 0; }
  bool is_full() const { return stored.covers(rows, cols); }
  /** Whether one of the strides is 1, as the tile kernels need. */
  bool is_dense() const { return row_stride == 1 || col_stride == 1; }
  /** Whether neighbours in a row, not in a column, are nearest in memory. */
  bool by_rows() const {
    return cols > 1 && (rows == 1 || col_stride < row_stride);
  }
  cl_mem buffer() const { return memory ? memory->buffer()() : nullptr; }

  view block(index i, index j, index height, index width) const {
    view part = *this;
    part.rows = height;
    part.cols = width;
    part.offset += i * row_stride + j * col_stride;
    part.stored = stored.from(i, j);
    return part;
  }
  /** The same entries, which lie column after column without gaps, in another
   * shape. */
  view reshaped(index height, index width) const {
    return {memory, height, width, offset, 1, height};
  }
  view top(index height) const { return block(0, 0, height, cols); }
  view left(index width) const { return block(0, 0, rows, width); }
  view below(index i) const { return block(i, 0, rows - i, cols); }
  view right_of(index j) const { return block(0, j, rows, cols - j); }
  view row(index i) const { return block(i, 0, 1, cols); }
  view col(index j) const { return block(0, j, rows, 1); }

  view transpose() const {
    view flipped = *this;
    std::swap(flipped.rows, flipped.cols);
    std::swap(flipped.row_stride, flipped.col_stride);
    flipped.stored = stored.transpose();
    return flipped;
  }

  view diagonal() const {
    view column = block(0, 0, (std::min)(rows, cols), 1);
    column.row_stride = column.col_stride = row_stride + col_stride;
    column.stored = stored.has_diagonal() ? band{} : band::none();
    return column;
  }

  view within(band part) const {
    view narrower = *this;
    narrower.stored = stored.intersect(part);
    return narrower;
  }
  view lower() const { return within(band::lower()); }
  view upper() const { return within(band::upper()); }
  view strictly_lower() const { return within({-band::unbounded, -1}); }
  view strictly_upper() const { return within({1, band::unbounded}); }

  /** A row or column vector as a column. */
  view as_column() const { return cols == 1 ? *this : transpose(); }

  /** A full column, repeated side by side. */
  view repeat(index width) const {
    view wide = left(width);
    wide.col_stride = 0;
    wide.stored = {};
    return wide;
  }

  /** A full matrix's columns, as a batch. */
  view batch_of_columns() const {
    view batch = left(1);
    batch.count = cols;
    batch.batch_stride = col_stride;
    return batch;
  }

  /** One matrix of a batch. */
  view item(index i) const {
    view one = *this;
    one.offset += i * batch_stride;
    one.count = 1;
    one.batch_stride = 0;
    return one;
  }

  /** The same place in memory, for entries of another type. */
  template <typename U>
  view<U> as() const {
    return {memory,     rows,   cols,  offset,      row_stride,
            col_stride, stored, count, batch_stride};
  }
};

/** A full matrix as a batch of `count` matrices that lie side by side. */
template <typename T>
view<T> as_batch(const view<T>& all, index count, index cols) {
  view<T> batch = all.left(cols);
  batch.count = count;
  batch.batch_stride = cols * all.col_stride;
  return batch;
}

/** The reverse of as_batch. */
template <typename T>
view<T> side_by_side(const view<T>& batch) {
  return batch.item(0).left(batch.count * batch.cols);
}

/** Each entry of a column, as a batch of matrices that are full of it. */
template <typename T>
view<T> spread(const view<T>& column, index rows, index cols) {
  view<T> batch = column.transpose().batch_of_columns().block(0, 0, rows, cols);
  batch.row_stride = batch.col_stride = 0;
  return batch;
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_CORE_VIEW_HPP_
