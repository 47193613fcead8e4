#ifndef STAN_MATH_GPU_AD_VALUE_AND_GRADIENT_HPP_
#define STAN_MATH_GPU_AD_VALUE_AND_GRADIENT_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "stan/math/gpu/ad/var_gpu.hpp"
#include "stan/math/gpu/matrix/eigen_transfer.hpp"

namespace stan::math::gpu {

namespace detail::ad {

/** One gradient. The short columns on the host go to the device in one
 * transfer, and their derivatives and the value come back in one. */
template <typename T>
class gradient_call {
 public:
  struct argument {
    shared_adjoint<T> adj;
    std::optional<index> place = {};  ///< among the entries that cross together
  };

  /** Notes an argument, and copies its entries if they are on the host. */
  template <typename X>
  argument add(const X& x) {
    if constexpr (std::is_arithmetic_v<X>) {
      numbers_.push_back(std::make_shared<adjoint<T>>(1, 1));
      return {numbers_.back(), static_cast<index>(numbers_.size())};
    } else {
      argument added{std::make_shared<adjoint<T>>(x.rows(), x.cols())};
      if constexpr (!is_on_device<X>) {
        if (x.cols() != 1 || x.size() == 0 || x.size() > most_packed)
          return added;
        added.place = static_cast<index>(crossing_.size());
        crossing_.resize(*added.place + round_up(x.size(), alignment));
        Eigen::Map<column_major<T>>(crossing_.data() + *added.place, x.rows(),
                                    x.cols()) = x.matrix().template cast<T>();
        columns_.push_back(added);
      }
      return added;
    }
  }

  /** Comes after all have been added. */
  void send() {
    const device_operation op(name);
    if (crossing_.empty()) return;
    packed_ = allocate<T>(op.on(), static_cast<index>(crossing_.size()), 1);
    upload(op.on(), packed_, crossing_.data(), packed_.rows);
  }

  template <typename X>
  basic_var_gpu<T> variable_for(const X& x, const argument& a) const {
    if constexpr (std::is_arithmetic_v<X>) {
      return basic_var_gpu<T>(
          term<T>(graph::number(static_cast<double>(x), a.adj)));
    } else if constexpr (is_on_device<X>) {
      return basic_var_gpu<T>(variable<T>{x, a.adj});
    } else {
      return basic_var_gpu<T>(
          variable<T>{a.place ? entries<T>(part_for(a))
                              : entries<T>(basic_matrix_gpu<T>(x)),
                      a.adj});
    }
  }

  /** Runs the reverse pass, and waits for the value and for the derivatives
   * that the host wants. */
  double finish(const basic_var_gpu<T>& result) {
    const device_operation op(name);
    if (result.size() != 1)
      fail<std::invalid_argument>("the function gave a ", shape(result),
                                  " matrix, but must give a number");
    const node value = in_formula(result).root();
    pass_back<T>(value, 1);
    tape_.run_backwards();

    value_place_ = static_cast<index>(crossing_.size());
    crossing_.resize(crossing_.size() + 1 + numbers_.size());
    std::vector<node> values = {value};
    for (const shared_adjoint<T>& adj : numbers_)
      values.push_back(adj->take_formula());
    for (const argument& a : columns_) values.push_back(a.adj->take_formula());
    graph::program p = program_for(op, values);
    packed_ = allocate<T>(op.on(), static_cast<index>(crossing_.size()), 1);
    graph::outputs<T> results{1, 1, std::move(values)};
    for (index k = value_place_; k < packed_.rows; ++k)
      results.stores.push_back(packed_.block(k, 0, 1, 1));
    for (const argument& a : columns_) {
      results.stores.push_back(part_for(a));
      results.rows = (std::max)(results.rows, a.adj->rows());
    }
    evaluate(op.on(), std::move(p), results);
    download(op.on(), crossing_.data(), packed_.rows, packed_);
    if (is_not_a_number(crossing_[value_place_])) diagnose<T>(value);
    return crossing_[value_place_];
  }

  /** The derivative by an argument, in that argument's type. */
  template <typename X>
  auto derivative_by(const X& x, const argument& a) const {
    if constexpr (std::is_arithmetic_v<X>) {
      return static_cast<std::conditional_t<std::is_integral_v<X>, double, X>>(
          crossing_[value_place_ + *a.place]);
    } else if constexpr (is_on_device<X>) {
      const operation op(name);
      entries<T> G = a.adj->take();
      return view_of(G).offset == 0 ? adopt(view_of(G.writable()))
                                    : basic_matrix_gpu<T>(G);
    } else {
      typename X::PlainObject d;
      d.resize(x.rows(), x.cols());
      if (a.place) {
        d.matrix() = Eigen::Map<const column_major<T>>(
                         crossing_.data() + *a.place, x.rows(), x.cols())
                         .template cast<typename X::Scalar>();
      } else if (x.size() > 0) {
        const entries<T> G = a.adj->take();
        download(device_operation(name, G).on(), d, view_of(G));
      }
      return d;
    }
  }

 private:
  static constexpr const char* name = "value_and_gradient";
  static constexpr index alignment = 16;
  /** Above this, one more copy on the host costs more than one more transfer.
   */
  static constexpr index most_packed = 1 << 15;

  view<T> part_for(const argument& a) const {
    return packed_.block(a.place.value_or(0), 0, a.adj->rows(), 1);
  }

  scoped_tape tape_;
  std::vector<shared_adjoint<T>> numbers_;
  std::vector<argument> columns_;
  std::vector<T> crossing_;  ///< those columns; on the way back, then the value
                             ///< and the numbers
  index value_place_ = 0;
  view<T> packed_;
};

template <typename T, typename F, typename... X, std::size_t... K>
auto differentiate(F& f, std::index_sequence<K...> /*each*/, const X&... x) {
  gradient_call<T> call;
  const std::vector<typename gradient_call<T>::argument> all = {call.add(x)...};
  call.send();
  const double value = call.finish(f(call.variable_for(x, all[K])...));
  return std::tuple{value, call.derivative_by(x, all[K])...};
}

template <typename X, typename = void>
inline constexpr bool holds_floats =
    std::is_same_v<X, float> || holds<X, float>;
template <typename X>
inline constexpr bool holds_floats<X, std::void_t<typename X::Scalar>> =
    std::is_same_v<typename X::Scalar, float>;

template <typename X>
using as_float_variable = var_gpu_f;

template <typename F, typename = void>
inline constexpr bool has_one_signature =
    std::is_function_v<std::remove_pointer_t<F>>;
template <typename F>
inline constexpr bool
    has_one_signature<F, std::void_t<decltype(&F::operator())>> = true;

/** The function's parameters decide, or if those are templates, the arguments.
 */
template <typename F, typename... X>
constexpr bool works_in_float() {
  if constexpr (has_one_signature<F>) {
    return std::is_invocable_v<F&, as_float_variable<X>...>;
  } else {
    return (holds_floats<X> || ...);
  }
}

}  // namespace detail::ad

/**
 * Calls f with a variable for each argument, and gives a tuple: the number that
 * f returns, and then its derivative by each argument. An argument is a number,
 * an Eigen matrix or a device matrix, and its derivative has the same type. f
 * takes var_gpu, or var_gpu_f. Threads may differentiate at once.
 * @throw std::domain_error if an argument of a density is outside its range;
 * and whatever f throws
 */
template <typename F, typename... X>
auto value_and_gradient(F&& f, const X&... arguments) {
  using T = std::conditional_t<
      detail::ad::works_in_float<std::remove_reference_t<F>, X...>(), float,
      double>;
  return detail::ad::differentiate<T>(f, std::index_sequence_for<X...>(),
                                      arguments...);
}

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::value_and_gradient;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_VALUE_AND_GRADIENT_HPP_
