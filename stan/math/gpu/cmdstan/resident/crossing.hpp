// Values cross between Stan's containers and the device, and adjoints back.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_CROSSING_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_CROSSING_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "stan/math/gpu/cmdstan/resident/term.hpp"

namespace stan::math::gpu::detail::resident {

/** The entries of any container of Stan's, column by column. */
struct host_entries {
  host_entries(index rows, index cols, bool is_var) : values(rows, cols) {
    if (is_var)
      nodes =
          ChainableStack::instance_->memalloc_.alloc_array<vari*>(rows * cols);
  }

  void set(index i, index j, const scalar& x) {
    values(i, j) = x.value;
    if (nodes != nullptr) nodes[i + j * values.rows()] = x.node;
  }

  scalar get(index k) const {
    return nodes != nullptr ? scalar(var(nodes[k])) : scalar(values(k));
  }

  column_major<double> values;
  vari** nodes = nullptr;  ///< in Stan's arena; none for constants
};

/** Arrays give a row for each element. */
template <typename X>
host_entries gather(const X& x) {
  constexpr bool is_var = stan::is_var<stan::scalar_type_t<X>>::value;
  if constexpr (stan::is_eigen<X>::value) {
    const auto& plain = stan::math::to_ref(x);
    host_entries all(plain.rows(), plain.cols(), is_var);
    for (index j = 0; j < plain.cols(); ++j) {
      for (index i = 0; i < plain.rows(); ++i) all.set(i, j, plain.coeff(i, j));
    }
    return all;
  } else if constexpr (stan::is_stan_scalar<typename X::value_type>::value) {
    host_entries all(x.size(), 1, is_var);
    for (index i = 0; i < all.values.rows(); ++i) all.set(i, 0, x[i]);
    return all;
  } else {
    host_entries all(x.size(), x.empty() ? 0 : x[0].size(), is_var);
    for (index i = 0; i < all.values.rows(); ++i) {
      if (static_cast<index>(x[i].size()) != all.values.cols())
        throw std::invalid_argument("an array's elements differ in size");
      for (index j = 0; j < all.values.cols(); ++j) all.set(i, j, x[i][j]);
    }
    return all;
  }
}

term to_device(const host_entries& A);

/** The same for a model's data, of which it notes what later calls can use. */
term data_to_device(const column_major<double>& A);

/** T is double or var. */
template <typename T>
host_matrix<T> to_host(const term& A);

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_CROSSING_HPP_
