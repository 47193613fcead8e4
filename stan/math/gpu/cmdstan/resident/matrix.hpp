// The type that stands for Stan's `matrix` in a model's device version.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_MATRIX_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_MATRIX_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <list>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "stan/math/gpu/cmdstan/resident/model_state.hpp"
#include "stan/math/gpu/cmdstan/resident/term.hpp"

namespace stan::math::gpu::detail::resident {

/** Where a value is. From `anywhere`, either side gets it without a transfer.
 */
enum class place { host, anywhere, device };

enum class axis { row, column };

/**
 * A matrix of double or var, with value semantics. It stays where it was made,
 * and goes to the other side when that asks for it. While it is on the device,
 * its diagonal and a few rows and columns can visit the host on their own.
 */
template <typename T>
class matrix {
  static_assert(std::is_same_v<T, double> || std::is_same_v<T, var>,
                "compiled/matrix.cpp has only these");

 public:
  matrix() : matrix(host_matrix<T>()) {}

  template <typename X, stan::require_eigen_t<X>* = nullptr>
  matrix(X&& A)  // NOLINT(runtime/explicit)
      : rows_(A.rows()), cols_(A.cols()) {
    if (is_large(rows_, cols_) && resident::is_data(A)) {
      data_ = static_cast<const double*>(model_data::address_of(A));
    } else {
      host_ = std::make_shared<host_matrix<T>>(std::forward<X>(A));
    }
  }

  matrix(const matrix& A);
  matrix(matrix&& A) noexcept;
  matrix& operator=(const matrix& A);
  matrix& operator=(matrix&& A) noexcept;
  ~matrix();

  /** Makes constants variables. */
  template <typename U, typename = std::enable_if_t<!std::is_same_v<T, U>>>
  matrix(const matrix<U>& A)  // NOLINT(runtime/explicit)
      : matrix(A.where() == place::host ? matrix(A.on_host())
                                        : matrix(A.formula())) {}

  explicit matrix(const term& f);

  /** As Eigen's, with which stanc starts every variable. */
  static matrix Constant(index rows, index cols, const T& x);

  index rows() const { return rows_; }
  index cols() const { return cols_; }

  place where() const {
    return fill_ || data_ ? place::anywhere
           : device_      ? place::device
                          : place::host;
  }

  /** Where the entries lie, if they are a model's data. */
  const double* data_address() const {
    return diagonal_changed_ ? nullptr : data_;
  }

  const host_matrix<T>& on_host() const { return host_ ? *host_ : fetch(); }

  /** The entries on the host, for a change that the device will not see. */
  host_matrix<T>& writable() {
    return where() == place::host && host_.use_count() == 1 ? *host_
                                                            : move_to_host();
  }

  const term& on_device() const;

  /** The same, to be part of a larger formula. */
  term formula() const;

  /** Works a formula out, so that each use does not do that again. */
  void settle() const {
    if (device_) device_ = device_->stored();
  }

  /** Entry (i, j), from 0. */
  T entry(index i, index j) const {
    if (host_) return host_->coeff(i, j);
    if (i == j) return host_diagonal().coeff(i);
    if (fill_) return *fill_;
    if (data_) return data().coeff(i, j);
    if (const auto* column = find(axis::column, j)) return column->coeff(i);
    const bool along_a_row =
        std::exchange(last_row_, i) == i || find(axis::row, i);
    if (const auto* part =
            along_a_row ? line(axis::row, i) : line(axis::column, j))
      return part->coeff(along_a_row ? j : i);
    return on_host().coeff(i, j);
  }

  /** Row or column k, if it is better read alone than from on_host(). */
  const host_matrix<T>* line(axis way, index k) const;

  /** Sets entry (i, i), unless that is better done through writable(). */
  bool set_diagonal_entry(index i, const T& x) {
    if (host_) return false;
    host_diagonal().coeffRef(i) = x;
    diagonal_changed_ = true;
    lines_.clear();
    return true;
  }

  /** Becomes `f(itself)`, on the device. f may write over what it is given. */
  template <typename F>
  void update(const F& f) {
    on_device();
    matrix changed(rows_, cols_);
    changed.device_ = f(std::move(*device_));
    changed.visits_ = visits_;
    *this = std::move(changed);
  }

  /** Sets a block on the device. */
  void set_block(range rows, range cols, const term& B);

  /** Counts a transfer of a part. After a few, one of the whole is cheaper. */
  bool may_visit() const { return ++visits_ <= 8; }

 private:
  struct host_line {
    axis way;
    index number;
    host_matrix<T> entries;
  };

  matrix(index rows, index cols) : rows_(rows), cols_(cols) {}
  explicit matrix(std::shared_ptr<host_matrix<T>> A)
      : rows_(A->rows()), cols_(A->cols()), host_(std::move(A)) {}

  Eigen::Map<Eigen::MatrixXd> data() const {
    return {const_cast<double*>(data_), rows_, cols_};
  }

  const host_matrix<T>& fetch() const;
  host_matrix<T>& move_to_host();
  host_matrix<T>& host_diagonal() const;

  const host_matrix<T>* find(axis way, index k) const {
    for (const host_line& known : lines_) {
      if (known.way == way && known.number == k) return &known.entries;
    }
    return nullptr;
  }

  index rows_;
  index cols_;

  // At most one of these three holds the entries, and `host_` may hold them
  // too.
  mutable std::optional<T> fill_;
  mutable const double* data_ = nullptr;
  mutable std::optional<term> device_;
  mutable std::shared_ptr<host_matrix<T>> host_;

  mutable std::optional<host_matrix<T>> diagonal_;
  mutable bool diagonal_changed_ = false;  ///< since those three were set
  mutable std::list<host_line> lines_;
  mutable index last_row_ = -1;
  mutable int visits_ = 0;
};

}  // namespace stan::math::gpu::detail::resident

namespace stan {
template <typename T>
struct scalar_type<math::gpu::detail::resident::matrix<T>> {
  using type = T;
};
template <typename T>
struct base_type<math::gpu::detail::resident::matrix<T>> {
  using type = T;
};
template <typename T>
struct value_type<math::gpu::detail::resident::matrix<T>> {
  using type = T;
};
}  // namespace stan

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_MATRIX_HPP_
