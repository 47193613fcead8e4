// The passage between the public types and detail::view.
#ifndef STAN_MATH_GPU_MATRIX_DEVICE_OPERATION_HPP_
#define STAN_MATH_GPU_MATRIX_DEVICE_OPERATION_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <stdexcept>
#include <string>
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

/**
 * Starts a public function: names it, finds its stream, and orders it after
 * other streams' work on its operands. It must be told of every matrix that the
 * function uses and does not allocate itself.
 */
class device_operation : public operation {
 public:
  template <typename... Operands>
  explicit device_operation(const char* name, const Operands&... operands)
      : operation(name), stream_(scoped_stream()) {
    (reads(operands), ...);
  }

  template <typename T>
  void reads(const view<T>& A) const {
    if (A.memory) A.memory->will_be_read(stream_with(*A.memory));
  }

  template <typename T>
  void reads(const view_gpu<T>& A) const {
    reads(view_of(A));
  }

  template <typename T>
  void writes(const view<T>& A) const {
    if (!A.memory) return;
    if (!A.memory->is_writable())
      fail<std::invalid_argument>("the destination is in a read-only buffer");
    A.memory->will_be_written(stream_with(*A.memory));
  }

  /** The stream. If no operand has entries, asking for it may start OpenCL. */
  stream& on() const {
    check_process();
    if (stream_ == nullptr) stream_ = &current_stream();
    return *stream_;
  }

 private:
  stream& stream_with(const allocation& memory) const {
    const device& owner = memory.owner();
    if (stream_ == nullptr) stream_ = owner.default_stream.get();
    const device& in_use = on().device();
    if (owner.context() != in_use.context()) {
      fail<std::invalid_argument>(
          stream_ == scoped_stream() ? "the stream and a matrix"
                                     : "the matrices",
          " are on different devices or contexts, ", label(in_use.info),
          " and ", label(owner.info), ". Copy a matrix through the host");
    }
    return *stream_;
  }

  static std::string label(const device_info& d) {
    return text(d.name, " (platform ", d.platform_id, ", device ", d.device_id,
                ")");
  }

  mutable stream* stream_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_MATRIX_DEVICE_OPERATION_HPP_
