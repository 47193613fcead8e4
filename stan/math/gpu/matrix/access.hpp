// The passage between the public types and detail::view.
#ifndef STAN_MATH_GPU_MATRIX_ACCESS_HPP_
#define STAN_MATH_GPU_MATRIX_ACCESS_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <stdexcept>
#include <type_traits>
#include <utility>

#include "stan/math/gpu/matrix/view_gpu.hpp"

namespace stan::math::gpu::detail {

struct access {
  template <typename T>
  static const view<T>& view_of(const view_gpu<T>& A) {
    return A.view_;
  }

  template <typename Public, typename T>
  static Public wrap(view<T> entries) {
    return Public(std::move(entries));
  }
};

template <typename T>
const view<T>& view_of(const view_gpu<T>& A) {
  return access::view_of(A);
}

template <typename M>
inline constexpr bool is_on_device =
    std::is_base_of_v<view_gpu<double>, std::decay_t<M>> ||
    std::is_base_of_v<view_gpu<float>, std::decay_t<M>>;

/**
 * Enables an overload for matrices and blocks of T. Some of Stan's functions
 * take any types exactly, and would beat a conversion to view_gpu; an overload
 * for M<T> is exact too, and more specific.
 */
template <typename T, typename... M>
using if_converts_to_views =
    std::enable_if_t<(std::is_base_of_v<view_gpu<T>, M> && ...) &&
                     !(std::is_same_v<view_gpu<T>, M> && ...)>;

/** Starts a public function: names it, and finds its operands' one device. */
class device_operation : public operation {
 public:
  template <typename... T>
  explicit device_operation(const char* name, const view_gpu<T>&... operands)
      : operation(name) {
    (meet(view_of(operands).owner()), ...);
  }

  /** The operands' device; none if they are all empty. */
  device* on() const { return device_; }

 private:
  void meet(device* owner) {
    if (device_ == nullptr) device_ = owner;
    if (owner != nullptr && owner != device_) {
      const auto label = [](const device_info& d) {
        return text(d.name, " (platform ", d.platform_id, ", device ",
                    d.device_id, ")");
      };
      fail<std::invalid_argument>(
          "the matrices are on different devices, ", label(device_->info),
          " and ", label(owner->info), ". Copy one of them through the host");
    }
  }

  device* device_ = nullptr;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_ACCESS_HPP_
