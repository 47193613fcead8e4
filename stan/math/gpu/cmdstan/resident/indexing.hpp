// Stan's indexing and assignment, for resident matrices and arrays of them.
// Whatever is out of range goes to Stan, for its message.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_INDEXING_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_INDEXING_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <optional>
#include <type_traits>
#include <utility>
#include <vector>
// It is part of Stan, not of Stan Math, so only a model has it.
#include <stan/model/indexing.hpp>

#include "stan/math/gpu/cmdstan/resident/call.hpp"

namespace stan::math::gpu::detail::resident {

using stan::model::index_multi;
using stan::model::index_omni;
using stan::model::index_uni;

template <typename I>
inline constexpr bool is_single = std::is_same_v<I, index_uni>;

/** The rows, of `size`, that an index picks, if they are one run and exist. */
template <typename I>
std::optional<range> range_of(const I& i, index size) {
  if constexpr (std::is_same_v<I, index_multi>) {
    return std::nullopt;
  } else {
    index first = 0;
    if constexpr (is_single<I>) {
      first = i.n_ - 1;
    } else {
      first = stan::model::rvalue_at(0, i) - 1;
    }
    const index count = stan::model::rvalue_index_size(i, size);
    if (first < 0 || count <= 0 || first + count > size) return std::nullopt;
    return range{first, count};
  }
}

template <typename I>
index count_of(const I& i, index size) {
  return (std::max)(stan::model::rvalue_index_size(i, size), 0);
}

/** @throw std::invalid_argument or std::domain_error if a row does not exist */
template <typename I>
term rows_of(const term& A, const I& i) {
  if constexpr (std::is_same_v<I, index_multi>) {
    std::vector<int> rows = i.ns_;
    for (int& row : rows) --row;
    return pick_rows(A, rows);
  } else {
    const auto rows = range_of(i, A.rows());
    if (!rows) throw std::invalid_argument("out of range");
    return block(A, *rows, {0, A.cols()});
  }
}

template <typename I, typename J>
outcome slice(const arguments& a, const I& i, const J& j) {
  const index rows = count_of(i, a[0].rows), cols = count_of(j, a[0].cols);
  if (a[0].where != place::device && !is_large(rows, cols)) return {};
  if (!a.suit_device(rows, cols, static_cast<double>(rows * cols), 0))
    return {};
  const auto down = range_of(i, a[0].rows), across = range_of(j, a[0].cols);
  if (down && across) return block(a[0].stored(), *down, *across);
  const term part = rows_of(a[0].stored(), i);
  if (across) return block(part, {0, rows}, *across);
  return transpose(rows_of(transpose(part), j));
}

inline site slices{"slices"}, multiple_indices{"multiple indices"};

template <typename X, typename I, typename... J>
decltype(auto) matrix_rvalue(const X& A, const char* name, const I& i,
                             const J&... j) {
  const auto stans = [&](const auto& B,
                         const auto&... indices) -> decltype(auto) {
    return stan::model::rvalue(B, name, indices...);
  };
  constexpr bool one_column = (is_single<J> || ...);
  if constexpr (!is_single<I> && !one_column) {
    const auto column_index = std::get<0>(std::tuple(j..., index_omni()));
    return resident::call(
        std::is_same_v<I, index_multi> ||
                (std::is_same_v<J, index_multi> || ...)
            ? multiple_indices
            : slices,
        [&](const arguments& a) { return resident::slice(a, i, column_index); },
        [&](const auto& B) { return stan::math::eval(stans(B, i, j...)); }, A);
  } else if constexpr (!is_resident<X>) {
    return stans(A, i, j...);
  } else if constexpr (is_single<I> && one_column) {
    const int row = i.n_, column = (j.n_ + ...);
    if (row < 1 || row > A.rows() || column < 1 || column > A.cols())
      stans(A.on_host(), i, j...);
    balance::get().time_saved -= time_of::reaching_an_entry;
    return A.entry(row - 1, column - 1);
  } else if constexpr (is_single<I>) {
    const auto* row =
        range_of(i, A.rows()) ? A.line(axis::row, i.n_ - 1) : nullptr;
    return stans(row ? *row : A.on_host(), row ? index_uni(1) : i, j...);
  } else {
    const index_uni column(j...);
    const auto* line = range_of(column, A.cols())
                           ? A.line(axis::column, column.n_ - 1)
                           : nullptr;
    return stans(line ? *line : A.on_host(), i, line ? index_uni(1) : column);
  }
}

template <typename X>
const X& rvalue(const X& x, const char* /*name*/) {
  return x;
}

template <typename X, typename I, typename... More>
decltype(auto) rvalue(X&& x, const char* name, const I& i,
                      const More&... more) {
  if constexpr (is_real_matrix<X>) {
    return resident::matrix_rvalue(x, name, i, more...);
  } else if constexpr (is_array<X> && is_single<I>) {
    stan::math::check_range("array[uni, ...] index", name, x.size(), i.n_);
    return resident::rvalue(std::as_const(x[i.n_ - 1]), name, more...);
  } else if constexpr (is_resident<X>) {
    using element =
        std::decay_t<decltype(resident::rvalue(x[0], name, more...))>;
    const int count = stan::model::rvalue_index_size(i, x.size());
    stan::math::check_greater_or_equal("array[..., ...] indexing", "size",
                                       count, 0);
    std::vector<stan::plain_type_t<element>> all;
    for (int k = 0; k < count; ++k) {
      const int n = stan::model::rvalue_at(k, i);
      stan::math::check_range("array[..., ...] index", name, x.size(), n);
      all.push_back(resident::rvalue(x[n - 1], name, more...));
    }
    return all;
  } else {
    return stan::model::rvalue(std::forward<X>(x), name, i, more...);
  }
}

template <typename T, typename Y>
void assign(matrix<T>& A, Y&& y, const char* name) {
  if (A.rows() * A.cols() != 0 &&
      (A.rows() != y.rows() || A.cols() != y.cols()))
    stan::model::assign(A.writable(), resident::host(y), name);
  A = matrix<T>(std::forward<Y>(y));
  A.settle();
}

/** Sets a part of A on the device, if the value is there, or A is. */
template <typename T, typename Y, typename I, typename J>
bool assign_on_device(matrix<T>& A, const Y& y, const I& i, const J& j) {
  if (A.where() == place::host) return false;
  const auto rows = range_of(i, A.rows()), cols = range_of(j, A.cols());
  if (!rows || !cols || rows->count != y.rows() || cols->count != y.cols())
    return false;
  const argument part = argument::of(y);
  const bool suits =
      part.where == place::device ||
      (part.where == place::anywhere && is_large(part.rows, part.cols)) ||
      (A.where() == place::device && A.may_visit());
  if (suits) A.set_block(*rows, *cols, part.stored());
  return suits;
}

template <typename T, typename Y, typename I, typename... J>
void assign(matrix<T>& A, Y&& y, const char* name, const I& i, const J&... j) {
  if constexpr (is_single<I> && (is_single<J> || ...)) {
    const bool on_diagonal = ((i.n_ == j.n_) && ...) && i.n_ >= 1 &&
                             i.n_ <= (std::min)(A.rows(), A.cols());
    balance::get().time_saved -= time_of::reaching_an_entry;
    if (on_diagonal && A.set_diagonal_entry(i.n_ - 1, y)) return;
  } else {
    if (resident::assign_on_device(A, y, i,
                                   std::get<0>(std::tuple(j..., index_omni()))))
      return;
  }
  stan::model::assign(A.writable(), resident::host(std::forward<Y>(y)), name, i,
                      j...);
}

template <typename X, typename Y>
void assign(std::vector<X>& x, const Y& y, const char* name) {
  if (!x.empty())
    stan::math::check_size_match("assign array size", name, x.size(),
                                 "right hand side", y.size());
  x.resize(y.size());
  for (std::size_t k = 0; k < x.size(); ++k) assign(x[k], y[k], name);
}

template <typename X, typename Y, typename I, typename... More>
void assign(std::vector<X>& x, Y&& y, const char* name, const I& i,
            const More&... more) {
  if constexpr (is_single<I>) {
    stan::math::check_range("array[uni,...] assign", name, x.size(), i.n_);
    resident::assign(x[i.n_ - 1], std::forward<Y>(y), name, more...);
  } else {
    const int count = stan::model::rvalue_index_size(i, x.size());
    stan::math::check_size_match("array[multi, ...] assign", name, count,
                                 "right hand side size", y.size());
    for (int k = 0; k < count; ++k) {
      const int n = stan::model::rvalue_at(k, i);
      stan::math::check_range("array[multi, ...] assign", name, x.size(), n);
      resident::assign(x[n - 1], y[k], name, more...);
    }
  }
}

template <typename X>
auto deep_copy(X&& x) {
  if constexpr (is_resident<X>) {
    return std::forward<X>(x);
  } else {
    return stan::model::deep_copy(std::forward<X>(x));
  }
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_INDEXING_HPP_
