// One type for every argument of Stan's functions, so that a function's device
// version is written, and compiled, once for all its signatures.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_ARGUMENT_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_ARGUMENT_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "stan/math/gpu/cmdstan/resident/convert.hpp"

namespace stan::math::gpu::detail::resident {

/** `vectors` is an array of them, or of arrays; each counts as a row. */
enum class form { number, column, row, matrix, vectors, generator, text };

template <typename X, typename = void>
inline constexpr bool is_generator = false;
template <typename X>
inline constexpr bool is_generator<X, std::void_t<typename X::result_type>> =
    true;

/** The form of an X, if it has one. */
template <typename X>
constexpr std::optional<form> form_of() {
  if constexpr (is_generator<X>) {
    return form::generator;
  } else if constexpr (std::is_convertible_v<X, const char*>) {
    return form::text;
  } else if constexpr (!is_real<stan::scalar_type_t<X>>) {
    return std::nullopt;
  } else if constexpr (is_real<X>) {
    return form::number;
  } else if constexpr (is_matrix<X>::value) {
    return form::matrix;
  } else if constexpr (stan::is_eigen<X>::value) {
    return stan::is_eigen_col_vector<X>::value ? form::column : form::row;
  } else if constexpr (is_array<X>) {
    constexpr auto inner = form_of<typename X::value_type>();
    if (inner == form::number) return form::column;
    if (inner == form::column || inner == form::row) return form::vectors;
  }
  return std::nullopt;
}

class argument {
 public:
  /** It refers to x, and takes nothing from it until asked. */
  template <typename X>
  static argument of(X& x) {
    using plain = std::remove_const_t<X>;
    argument a;
    constexpr form kind = *form_of<std::decay_t<plain>>();
    a.kind = kind;
    if constexpr (kind == form::generator) {
      a.draw = [&x] { return stan::math::normal_rng(0.0, 1.0, x); };
    } else if constexpr (kind == form::number) {
      a.number = scalar(x);
      a.is_var = a.number.node != nullptr;
    } else if constexpr (kind != form::text) {
      a.refer_to(std::as_const(x));
    }
    return a;
  }

  index size() const { return rows * cols; }

  term formula() const {
    return kind == form::number ? term(number) : formula_(source_);
  }
  term stored() const { return on_device_(source_); }
  expression lazy() const;
  variable on_device() const;
  host_entries on_host() const { return on_host_(source_); }

  form kind = form::text;
  index rows = 0;
  index cols = 0;
  bool is_var = false;  ///< by its type, as Stan judges what is constant
  place where = place::anywhere;
  scalar number;
  std::function<double()> draw;  ///< from the standard normal

 private:
  template <typename X>
  void refer_to(const X& x) {
    source_ = &x;
    is_var = stan::is_var<stan::scalar_type_t<X>>::value;
    if constexpr (!is_array<X>) {
      rows = x.rows();
      cols = x.cols();
    } else {
      rows = x.size();
      cols = x.empty() ? 0 : stan::math::size(x[0]);
    }
    on_host_ = [](const void* p) {
      return resident::gather(resident::host(*static_cast<const X*>(p)));
    };
    if constexpr (is_resident<X>) {
      where = x.where();
      formula_ = [](const void* p) {
        return static_cast<const X*>(p)->formula();
      };
      on_device_ = [](const void* p) -> term {
        return static_cast<const X*>(p)->on_device();
      };
    } else {
      where = resident::is_data(x) ? place::anywhere : place::host;
      formula_ = on_device_ = [](const void* p) {
        return resident::upload(*static_cast<const X*>(p));
      };
    }
  }

  const void* source_ = nullptr;
  term (*formula_)(const void*) = nullptr;
  term (*on_device_)(const void*) = nullptr;
  host_entries (*on_host_)(const void*) = nullptr;
};

/** A call's arguments, and the choice of where it runs. */
class arguments {
 public:
  arguments(const argument* first, std::size_t count)
      : first_(first), count_(count) {}

  const argument* begin() const { return first_; }
  const argument* end() const { return first_ + count_; }
  std::size_t size() const { return count_; }
  const argument& operator[](std::size_t k) const { return first_[k]; }

  bool any_var() const {
    return std::any_of(begin(), end(),
                       [](const argument& a) { return a.is_var; });
  }

  /**
   * Whether the device should make a rows x cols result that takes the host
   * `flops`. A view or a formula takes no `steps` of its own.
   */
  bool suit_device(index rows, index cols, double flops, int steps = 2) const {
    const bool is_var = any_var();
    const bool stays = rows > 1 && cols > 1 && is_large(rows, cols);
    estimate e;
    e.entries = stays ? rows * cols : 0;
    e.steps = steps;
    e.arithmetic = flops * time_of::a_flop * (is_var ? 3 : 1);
    e.autodiff = is_var ? time_of::making_a_var * rows * cols : 0;
    e.transfers = stays ? 0 : time_to_move(rows * cols, is_var);
    for (const argument& a : *this) {
      if (a.kind == form::number || a.kind == form::generator ||
          a.kind == form::text)
        continue;
      if (a.size() == 0) return false;
      if (a.kind == form::matrix) e.entries = (std::max)(e.entries, a.size());
      e.has_operand_on_device |= a.where == place::device;
      if (a.is_var) e.autodiff += time_of::reading_a_var * a.size();
      if (a.where == place::host)
        e.transfers += time_to_move(a.size(), a.is_var);
    }
    makes_large_matrix_ = stays;
    return rows * cols > 0 && is_large(e.entries, 1) && goes_to_device(e);
  }

  /** Whether an argument is a large matrix, or suit_device was told of such a
   * result. */
  bool involve_large_matrix() const {
    return makes_large_matrix_ ||
           std::any_of(begin(), end(), [](const argument& a) {
             return a.kind == form::matrix && is_large(a.rows, a.cols);
           });
  }

 private:
  const argument* first_;
  std::size_t count_;
  mutable bool makes_large_matrix_ = false;
};

/** What a function's device version gives: nothing if it leaves the call to
 * Stan. */
using outcome = std::optional<term>;

/** For a case that Stan is to decide. */
inline void require(bool holds) {
  if (!holds) throw std::domain_error("this case is left to Stan");
}

inline double cube(index n) { return static_cast<double>(n) * n * n; }

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_ARGUMENT_HPP_
