// One type for a model's variables, through which deferred statements read and
// set them. Entries are listed with the first index running fastest.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_REFERENCE_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_REFERENCE_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <cstddef>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/resident/argument.hpp"

namespace stan::math::gpu::detail::resident {

/** What can be seen of a variable without its entries. */
struct outline {
  std::vector<int> sizes;
  const void* address =
      nullptr;                ///< of its entries, if it may be a model's data
  bool is_on_device = false;  ///< in some part
};

/** A variable's entries, or the device matrices that it is made of. */
struct contents {
  double* values = nullptr;
  vari** nodes = nullptr;
  index step = 1;  ///< 0, if all entries are the first
  term* matrices = nullptr;

  scalar get(index k) const {
    return nodes != nullptr ? scalar(var(nodes[k * step]))
                            : scalar(values[k * step]);
  }

  void set(index k, const scalar& x) const {
    values[k] = x.value;
    if (nodes != nullptr) nodes[k] = x.node;
  }
};

/** The place of an element in an array: its entry k is `first + k * stride` of
 * the whole. */
struct slot {
  const int* sizes;
  index first = 0;
  index stride = 1;

  slot of_element(index k) const {
    return {sizes + 1, first + k * stride, stride * sizes[0]};
  }
};

template <typename X>
void measure(const X& x, outline& o, std::size_t depth = 0) {
  const auto note = [&](index size) {
    if (o.sizes.size() == depth++) o.sizes.push_back(static_cast<int>(size));
  };
  if constexpr (is_array<X>) {
    note(x.size());
    if (x.empty()) resident::measure(typename X::value_type(), o, depth);
    for (std::size_t k = 0; k < (is_resident<X> ? x.size() : !x.empty()); ++k)
      resident::measure(x[k], o, depth);
  } else if constexpr (is_matrix<X>::value) {
    note(x.rows());
    note(x.cols());
    if constexpr (is_resident<X>) o.is_on_device |= x.where() == place::device;
  } else if constexpr (!is_real<X>) {
    note(x.size());
  }
}

/** False if an array's elements differ in size. */
template <typename X>
bool copy_from(const X& x, const contents& to, slot at) {
  if constexpr (is_real<X>) {
    to.set(at.first, scalar(x));
  } else if constexpr (is_array<X>) {
    if (static_cast<int>(x.size()) != at.sizes[0]) return false;
    for (int k = 0; k < at.sizes[0]; ++k) {
      if (!resident::copy_from(x[k], to, at.of_element(k))) return false;
    }
  } else if constexpr (is_resident<X>) {
    if (to.matrices == nullptr) return resident::copy_from(x.on_host(), to, at);
    if (x.rows() != at.sizes[0] || x.cols() != at.sizes[1]) return false;
    to.matrices[at.first] = x.on_device();
  } else {
    if (is_matrix<X>::value ? x.rows() != at.sizes[0] || x.cols() != at.sizes[1]
                            : x.size() != at.sizes[0])
      return false;
    const auto& plain = stan::math::to_ref(x);
    for (index j = 0, k = at.first; j < x.cols(); ++j) {
      for (index i = 0; i < x.rows(); ++i, k += at.stride)
        to.set(k, plain.coeff(i, j));
    }
  }
  return true;
}

template <typename X>
void copy_to(X& x, const contents& from, slot at) {
  using T = stan::scalar_type_t<X>;
  if constexpr (is_real<X>) {
    x = from.get(at.first).as<X>();
  } else if constexpr (is_array<X>) {
    x.resize(at.sizes[0]);
    for (int k = 0; k < at.sizes[0]; ++k)
      resident::copy_to(x[k], from, at.of_element(k));
  } else if constexpr (is_resident<X>) {
    if (from.matrices != nullptr) {
      x = X(from.matrices[at.first]);
    } else if (from.step == 0) {
      x = X::Constant(at.sizes[0], at.sizes[1], from.get(0).as<T>());
    } else {
      host_matrix<T> all;
      resident::copy_to(all, from, at);
      x = std::move(all);
    }
  } else {
    if constexpr (is_matrix<X>::value) {
      x.resize(at.sizes[0], at.sizes[1]);
    } else {
      x.resize(at.sizes[0]);
    }
    for (index k = 0; k < x.size(); ++k)
      x(k) = from.get(at.first + k * at.stride).as<T>();
  }
}

struct variable_type {
  form element;
  int dimensions;  ///< of the array
  bool is_integer;
  bool is_var;
  outline (*inspect)(const void*);
  bool (*read)(const void*, const contents&, slot);
};

template <typename X>
constexpr variable_type type_of() {
  using T = stan::scalar_type_t<X>;
  variable_type type{};
  if constexpr (is_array<X>) {
    type = type_of<typename X::value_type>();
    ++type.dimensions;
  } else {
    type = {*form_of<X>(), 0, std::is_integral_v<T>, stan::is_var<T>::value};
  }
  type.inspect = [](const void* p) {
    const X& x = *static_cast<const X*>(p);
    outline o;
    resident::measure(x, o);
    if constexpr (is_resident<X> && !is_array<X>) {
      o.address = x.data_address();
    } else {
      o.address = model_data::address_of(x);
    }
    return o;
  };
  type.read = [](const void* p, const contents& to, slot at) {
    return resident::copy_from(*static_cast<const X*>(p), to, at);
  };
  return type;
}

template <typename X>
inline constexpr variable_type type_for = type_of<X>();

/** How a statement uses a variable. */
enum class role {
  data,   ///< of the model
  given,  ///< it reads one that no deferred statement sets
  read,   ///< it reads one that some may
  assigned,
  declared,
};

struct reference {
  const char* name;
  role use;
  const void* object = nullptr;
  const variable_type* type = nullptr;
  void (*write)(void*, const contents&, slot) = nullptr;
};

template <role Use, typename X>
reference refer(const char* name, const X& x) {
  reference r{name, Use, &x, &type_for<X>};
  if constexpr (Use == role::read || Use == role::assigned) {
    r.write = [](void* p, const contents& from, slot at) {
      resident::copy_to(*static_cast<X*>(p), from, at);
    };
  }
  return r;
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_REFERENCE_HPP_
