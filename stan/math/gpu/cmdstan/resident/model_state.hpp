// What a model keeps from one evaluation to the next.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_MODEL_STATE_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_MODEL_STATE_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <array>
#include <atomic>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <tuple>
#include <type_traits>
#include <unordered_set>
#include <utility>
#include <vector>

#include "stan/math/gpu/cmdstan/resident/crossing.hpp"

namespace stan::math::gpu::detail::resident {

/** A model's data, known by address. Each is uploaded at its first use. */
class model_data {
 public:
  /** The address of all of a container's entries; none for an expression. */
  template <typename X>
  static const void* address_of(const X& x) {
    if constexpr (stan::is_var<stan::scalar_type_t<X>>::value) {
      return nullptr;
    } else if constexpr (stan::is_std_vector<X>::value) {
      return x.data();
    } else if constexpr (stan::is_eigen<X>::value) {
      using plain = typename X::PlainObject;
      if constexpr (std::is_same_v<X, plain> ||
                    std::is_same_v<X, Eigen::Map<plain>>)
        return x.data();
    }
    return nullptr;
  }

  template <typename X>
  void add(const X& x) {
    if constexpr (stan::is_std_vector<X>::value || stan::is_eigen<X>::value) {
      if (x.size() == 0) return;
      addresses_.insert(address_of(x));
    }
    if constexpr (stan::is_std_vector<X>::value) {
      using element = typename X::value_type;
      if constexpr (!std::is_arithmetic_v<element> &&
                    std::is_arithmetic_v<stan::scalar_type_t<X>>) {
        for (const element& part : x) {
          if (stan::math::num_elements(part) >= threshold::get().order)
            add(part);
        }
      }
    }
  }

  bool has(const void* address) const {
    return address != nullptr && addresses_.count(address) != 0;
  }

  /** The container x, which has() an address here, as a constant. */
  template <typename X>
  variable on_device(const X& x) {
    use_device();
    const std::lock_guard<std::mutex> lock(mutex_);
    index rows = x.size();  // the same entries may come in another shape
    if constexpr (stan::is_eigen<X>::value) rows = x.rows();
    variable& copy = copies_[{address_of(x), rows}];
    if (copy.value.size() == 0) copy = upload(gather(x).values);
    return copy;
  }

 private:
  static variable upload(const column_major<double>& A) {
    return {matrix_gpu(A),
            nullptr,
            A.rows() == A.cols() && A == A.transpose(),
            {},
            A.allFinite()};
  }

  std::unordered_set<const void*> addresses_;
  std::mutex mutex_;
  std::map<std::pair<const void*, index>, variable> copies_;
};

/** The ways into a model, which choose between host and device separately. */
enum class entry_point { value, gradient, outputs };

/**
 * Every entry point has a device version beside Stan's own. The first
 * evaluation that uses the device shows whether that gains. If it does not, or
 * if none of the first few uses the device, Stan's version runs from then on.
 */
class model_state {
 public:
  template <typename... Data>
  void add_data(const Data&... data) {
    threshold::get();  // a bad one stops the run here
    print_profile_at_exit();
    (data_.add(data), ...);
  }

  bool tries_device(entry_point entry) const {
    return trials_left(entry).load(std::memory_order_relaxed) != 0;
  }

  /** While this lasts, the model is the one that this thread evaluates. */
  class evaluation {
   public:
    evaluation(model_state& model, entry_point entry)
        : trials_left_(model.trials_left(entry)),
          outer_(std::exchange(current(), &model.data_)) {
      balance::get() = {};
    }
    ~evaluation() {
      current() = outer_;
      int left = trials_left_;
      if (left <= 0 || std::uncaught_exceptions() > exceptions_) return;
      const balance& found = balance::get();
      const bool gains = found.time_saved > 0 || threshold::get().is_users;
      trials_left_.compare_exchange_strong(left, !found.used_device ? left - 1
                                                 : gains            ? for_ever
                                                                    : 0);
    }
    evaluation(const evaluation&) = delete;
    evaluation& operator=(const evaluation&) = delete;

    static model_data& data() { return *current(); }

   private:
    static model_data*& current() {
      thread_local model_data* data = nullptr;
      return data;
    }

    std::atomic<int>& trials_left_;
    model_data* outer_;
    int exceptions_ = std::uncaught_exceptions();
  };

 private:
  static constexpr int trials = 16;
  static constexpr int for_ever = -1;

  std::atomic<int>& trials_left(entry_point entry) const {
    return trials_left_[static_cast<int>(entry)];
  }

  model_data data_;
  mutable std::array<std::atomic<int>, 3> trials_left_ = {trials, trials,
                                                          trials};
};

template <typename X>
bool is_data(const X& x) {
  return model_state::evaluation::data().has(model_data::address_of(x));
}

/** A container of Stan's on the device. */
template <typename X>
variable upload(const X& x) {
  if constexpr (!stan::is_var<stan::scalar_type_t<X>>::value) {
    if (resident::is_data(x))
      return model_state::evaluation::data().on_device(x);
  }
  return to_device(resident::gather(x));
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_MODEL_STATE_HPP_
