#ifndef STAN_MATH_GPU_MATRIX_ARRAY_GPU_HPP_
#define STAN_MATH_GPU_MATRIX_ARRAY_GPU_HPP_

#include "stan/math/gpu/expr/graph/unknown.hpp"
#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

#include "stan/math/gpu/expr/graph/lower.hpp"
#include "stan/math/gpu/matrix/device_operation.hpp"

namespace stan::math::gpu {

/**
 * A lazy entry-by-entry formula, which `A.array()` starts. Assigning it to a
 * matrix or reducing it is one kernel over its operands. It keeps their buffers
 * alive, and reads them only then. A comparison gives 1 or 0.
 * @tparam T double or float
 */
template <typename T>
class array_gpu {
 public:
  /** The type of an entry. */
  using value_type = T;

  /** The same formula. */
  array_gpu(const array_gpu&) = default;

  /** The number of rows. */
  std::int64_t rows() const { return root_->rows; }
  /** The number of columns. */
  std::int64_t cols() const { return root_->cols; }
  /** The number of entries. */
  std::int64_t size() const { return rows() * cols(); }

  /** Its value. */
  basic_matrix_gpu<T> matrix() const { return *this; }
  /** Its value. */
  basic_matrix_gpu<T> eval() const { return *this; }
  /** Itself, for code that takes matrices too. */
  array_gpu array() const { return array_gpu(root_); }

  /** Makes a named formula another one. No matrix changes. */
  array_gpu& operator=(const array_gpu&) & = default;

  /** Writes to the matrix whose array() this is. @throw std::invalid_argument
   * unless that is writable */
  void operator=(const array_gpu& f) && { write(f); }  // NOLINT

  /// @cond
  explicit array_gpu(detail::graph::node root, bool is_writable = false)
      : root_(std::move(root)), is_writable_(is_writable) {}
  friend const detail::graph::node& root_of(const array_gpu& f) {
    return f.root_;
  }
  /// @endcond

 private:
  void write(const array_gpu& f) const;

  detail::graph::node root_;
  bool is_writable_;
};

/**
 * What `A.array()` gives for a writable A. Assigning to it writes to A, also
 * once `auto` has given it a name. An array_gpu made from it is an ordinary
 * formula.
 */
template <typename T>
class writable_array_gpu : public array_gpu<T> {
 public:
  /** Another name for the same entries. */
  writable_array_gpu(const writable_array_gpu&) = default;

  /** Writes a formula to the matrix. */
  writable_array_gpu& operator=(const array_gpu<T>& f) {
    array_gpu<T>(*this) = f;
    return *this;
  }
  /** Copies entries to the matrix. */
  writable_array_gpu& operator=(
      const writable_array_gpu&
          f) {  // NOLINT: self-assignment is one more overlap
    array_gpu<T>(*this) = f;
    return *this;
  }
  /** Adds a formula or a number to the matrix. */
  template <typename X>
  writable_array_gpu& operator+=(const X& x) {
    return *this = *this + x;
  }
  /** Subtracts one. */
  template <typename X>
  writable_array_gpu& operator-=(const X& x) {
    return *this = *this - x;
  }
  /** Multiplies by one, entry by entry. */
  template <typename X>
  writable_array_gpu& operator*=(const X& x) {
    return *this = *this * x;
  }
  /** Divides by one. */
  template <typename X>
  writable_array_gpu& operator/=(const X& x) {
    return *this = *this / x;
  }

  /** Itself, for code that takes matrices too. */
  writable_array_gpu array() { return *this; }
  using array_gpu<T>::array;

  /// @cond
  explicit writable_array_gpu(const detail::view<T>& entries)
      : array_gpu<T>(detail::graph::entries_of(entries), true) {}
  /// @endcond
};

/**
 * What gather_rows gives for a matrix and an index_gpu: a formula that may also
 * be added to matrices and subtracted from them.
 */
template <typename T>
class gathered_gpu : public array_gpu<T> {
 public:
  /// @cond
  explicit gathered_gpu(detail::graph::node root)
      : array_gpu<T>(std::move(root)) {}
  /// @endcond
};

namespace detail {

template <typename T, typename U>
constexpr bool same_precision() {
  static_assert(
      std::is_same_v<T, U>,
      "a formula cannot mix double and float: convert one with .cast<>()");
  return std::is_same_v<T, U>;
}

/** The program for some nodes. The operation comes after other work on their
 * operands. */
inline graph::program program_for(const device_operation& op,
                                  const std::vector<graph::node>& roots) {
  for (graph::arg x : roots) {
    if (x->has_unknown) graph::fail_mixed_unknowns();
  }
  graph::program p(roots);
  p.for_each_view([&](const view<void>& A) { op.reads(A); });
  return p;
}

/** Readies a formula for one kernel. */
template <typename T>
formula<T> lower(const device_operation& op, const array_gpu<T>& f) {
  graph::program p = program_for(op, {root_of(f)});
  return graph::lowering<T>(op.on(), std::move(p), f.rows(), f.cols()).lower();
}

/** A formula's value in fresh memory. */
template <typename T>
view<T> evaluate(const char* name, const array_gpu<T>& f) {
  const device_operation op(name);
  if (f.size() == 0) return empty_view<T>(f.rows(), f.cols());
  const formula<T> lowered = lower(op, f);
  view<T> C = allocate<T>(op.on(), f.rows(), f.cols());
  map(op.on(), C, lowered);
  return C;
}

/** C = f, which may read C anywhere. */
template <typename T>
void assign_formula(const char* name, const view<T>& C, const array_gpu<T>& f) {
  const device_operation op(name, C);
  if (C.rows != f.rows() || C.cols != f.cols()) {
    fail<std::invalid_argument>("the destination is ", shape(C.rows, C.cols),
                                " and the formula is ", shape(f),
                                ", but their sizes must match");
  }
  if (C.empty()) return;
  const formula<T> lowered = lower(op, f);
  op.writes(C);
  const auto in_the_way = [&](const view<void>& A) {
    return is_hazard(C, A.as<T>());
  };
  const auto overlaps = [&](const view<void>& A) {
    return may_overlap(C, A.as<T>());
  };
  if (std::none_of(lowered.views().begin(), lowered.views().end(),
                   in_the_way) &&
      std::none_of(lowered.tables().begin(), lowered.tables().end(), overlaps))
    return map(op.on(), C, lowered);
  const view<T> value = allocate_like(op.on(), C);
  map(op.on(), value, lowered);
  assign(op.on(), C, value);
}

}  // namespace detail

template <typename T>
void array_gpu<T>::write(const array_gpu& f) const {
  const detail::operation op("assignment");
  if (!is_writable_)
    detail::fail<std::invalid_argument>(
        "only the array() of a writable matrix can be assigned to");
  assign_formula("assignment", root_->source->entries.template as<T>(), f);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::array_gpu;
using gpu::gathered_gpu;
using gpu::writable_array_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_ARRAY_GPU_HPP_
