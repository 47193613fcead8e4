// The members of resident::matrix that move entries between the host and the
// device.
#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <memory>
#include <utility>

#include "stan/math/gpu/cmdstan/resident/matrix.hpp"

namespace stan::math::gpu::detail::resident {

template <typename T>
matrix<T>::matrix(const matrix& A) = default;
template <typename T>
matrix<T>::matrix(matrix&& A) noexcept = default;
template <typename T>
matrix<T>& matrix<T>::operator=(const matrix& A) = default;
template <typename T>
matrix<T>& matrix<T>::operator=(matrix&& A) noexcept = default;
template <typename T>
matrix<T>::~matrix() = default;

template <typename T>
matrix<T>::matrix(const term& f) : rows_(f.rows()), cols_(f.cols()) {
  if (f.is_uniform()) {
    fill_ = f.number().as<T>();
  } else {
    device_ = f;
  }
  if (!is_large(rows_, cols_)) writable();
}

template <typename T>
matrix<T> matrix<T>::Constant(index rows, index cols, const T& x) {
  if (is_large(rows, cols)) return matrix(term(x, rows, cols));
  return host_matrix<T>::Constant(rows, cols, x);
}

template <typename T>
const host_matrix<T>& matrix<T>::fetch() const {
  host_matrix<T> all;
  if (fill_) {
    all = host_matrix<T>::Constant(rows_, cols_, *fill_);
  } else if (data_) {
    all = data();
  } else {
    all = to_host<T>(on_device());
  }
  if (diagonal_changed_) all.diagonal() = *diagonal_;
  host_ = std::make_shared<host_matrix<T>>(std::move(all));
  return *host_;
}

template <typename T>
host_matrix<T>& matrix<T>::move_to_host() {
  on_host();
  if (host_.use_count() > 1) host_ = std::make_shared<host_matrix<T>>(*host_);
  if (where() != place::host) *this = matrix(std::move(host_));
  return *host_;
}

template <typename T>
const term& matrix<T>::on_device() const {
  device_ = device_ ? device_->stored()
            : fill_ ? term(*fill_, rows_, cols_).stored()
            : data_ ? resident::upload(data())
                    : to_device(resident::gather(*host_));
  fill_.reset();
  data_ = nullptr;
  if (std::exchange(diagonal_changed_, false))
    device_ = with_diagonal(std::move(*device_),
                            to_device(resident::gather(*diagonal_)));
  return *device_;
}

template <typename T>
term matrix<T>::formula() const {
  if (diagonal_changed_) return on_device();
  return device_ ? *device_ : fill_ ? term(*fill_, rows_, cols_) : on_device();
}

template <typename T>
const host_matrix<T>* matrix<T>::line(axis way, index k) const {
  if (host_ || where() != place::device) return nullptr;
  if (const auto* known = find(way, k)) return known;
  if (!may_visit()) return nullptr;
  const term& A = on_device();
  lines_.push_back(
      {way, k,
       to_host<T>(way == axis::row ? block(A, {k, 1}, {0, cols_})
                                   : block(A, {0, rows_}, {k, 1}))});
  return &lines_.back().entries;
}

template <typename T>
void matrix<T>::set_block(range rows, range cols, const term& B) {
  if (rows.count == rows_ && cols.count == cols_) {
    *this = matrix(rows_, cols_);
    device_ = B;
  } else {
    update([&](term A) { return with_block(std::move(A), rows, cols, B); });
  }
}

template <typename T>
host_matrix<T>& matrix<T>::host_diagonal() const {
  if (diagonal_) return *diagonal_;
  if (fill_) {
    diagonal_ = host_matrix<T>::Constant((std::min)(rows_, cols_), 1, *fill_);
  } else if (data_) {
    diagonal_ = data().diagonal();
  } else {
    diagonal_ = to_host<T>(diagonal(on_device()));
  }
  return *diagonal_;
}

template class matrix<double>;
template class matrix<var>;

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
