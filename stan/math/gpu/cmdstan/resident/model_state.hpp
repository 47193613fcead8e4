// What a model keeps from one evaluation to the next.
#ifndef STAN_MATH_GPU_CMDSTAN_RESIDENT_MODEL_STATE_HPP_
#define STAN_MATH_GPU_CMDSTAN_RESIDENT_MODEL_STATE_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <ostream>
#include <sstream>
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
  term on_device(const X& x) {
    use_device();
    const std::lock_guard<std::mutex> lock(mutex_);
    index rows = x.size();  // the same entries may come in another shape
    if constexpr (stan::is_eigen<X>::value) rows = x.rows();
    std::optional<term>& copy = copies_[{address_of(x), rows}];
    if (!copy) copy = data_to_device(gather(x).values);
    return *copy;
  }

 private:
  std::unordered_set<const void*> addresses_;
  std::mutex mutex_;
  std::map<std::pair<const void*, index>, std::optional<term>> copies_;
};

class tracer;

/** Thrown to start an evaluation again. stanc's code does not catch it, as it
 * is no std::exception. */
struct start_again {};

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

  std::shared_ptr<tracer> traces;

  /** Starts every evaluation. */
  bool tries_device(entry_point entry) const {
    run_report& report = run_report::get();
    report.count(entry);
    return !report.is_off() &&
           trials_left(entry).load(std::memory_order_relaxed) != 0;
  }

  /** While this lasts, the model is the one that this thread evaluates. */
  class evaluation {
   public:
    evaluation(model_state& model, entry_point entry)
        : model_(model), entry_(entry), outer_(std::exchange(current(), this)) {
      balance::get() = {};
    }
    ~evaluation() {
      current() = outer_;
      const balance& found = balance::get();
      run_report::get().count_outcome(entry_, found.used_device,
                                      found.was_repeated);
      if (std::uncaught_exceptions() == exceptions_)
        model_.judge(entry_, found);
    }
    evaluation(const evaluation&) = delete;
    evaluation& operator=(const evaluation&) = delete;

    /** A gpu_ function may be called outside one. */
    static bool is_under_way() { return current() != nullptr; }
    static model_data& data() { return current()->model_.data_; }
    static evaluation& innermost() { return *current(); }

    /** None outside an evaluation, and once its statements are to run as Stan
     * has them. */
    static tracer* traces() {
      return is_under_way() && current()->defers_
                 ? current()->model_.traces.get()
                 : nullptr;
    }

    /** A deferred statement has met what only Stan can judge. */
    [[noreturn]] void repeat_on_host() {
      defers_ = false;
      balance::get().was_repeated = true;
      throw start_again{};
    }

    bool skipped_checks = false;  ///< which come before the exception in flight
    bool device_failed = false;

    /**
     * Gives `f(stream)`, which may have to be called again, after `undo()`.
     * Only the last call's prints reach `out`.
     */
    template <typename F, typename Undo>
    auto run(std::ostream* out, F f, Undo undo) {
      auto& stack = ChainableStack::instance_->var_stack_;
      for (const std::size_t start = stack.size();; stack.resize(start)) {
        {
          held_prints prints(out);
          try {
            return f(prints.stream());
          } catch (const start_again&) {
            if (defers_) balance::get().time_saved = 0;
          } catch (const std::exception&) {
            if (!std::exchange(skipped_checks, false) || device_failed) throw;
            defers_ = false;
          }
          prints.out = nullptr;
        }
        sent_.clear();
        skipped_checks = false;
        undo();
      }
    }

    /** Entries on the device. Variables that this evaluation has sent already
     * are not sent again. */
    static term send(const host_entries& A) {
      if (!is_under_way() || A.nodes == nullptr || A.values.size() == 0)
        return to_device(A);
      auto& [nodes, copy] = current()->sent_[A.nodes[0]];
      if (nodes == nullptr || copy->rows() != A.values.rows() ||
          copy->cols() != A.values.cols() ||
          !std::equal(nodes, nodes + A.values.size(), A.nodes)) {
        copy = to_device(A);
        nodes = A.nodes;
      }
      return *copy;
    }

   private:
    struct held_prints {
      explicit held_prints(std::ostream* to) : out(to) {
        if (out != nullptr) text.copyfmt(*out);
      }
      ~held_prints() {
        if (out != nullptr && text.tellp() > 0)
          *out << text.str() << std::flush;
      }
      std::ostream* stream() { return out != nullptr ? &text : nullptr; }

      std::ostream* out;
      std::ostringstream text;
    };

    static evaluation*& current() {
      thread_local evaluation* innermost = nullptr;
      return innermost;
    }

    model_state& model_;
    entry_point entry_;
    evaluation* outer_;
    bool defers_ = true;
    int exceptions_ = std::uncaught_exceptions();
    std::map<const vari*, std::pair<vari**, std::optional<term>>>
        sent_;  ///< by their first nodes
  };

 private:
  static constexpr int trials = 16;
  static constexpr int for_ever = -1;

  void judge(entry_point entry, const balance& found) {
    int left = trials_left(entry);
    if (left <= 0) return;
    const bool gains = found.time_saved > 0 || threshold::get().is_users;
    const int next = !found.used_device ? left - 1 : gains ? for_ever : 0;
    if (!trials_left(entry).compare_exchange_strong(left, next) || next > 0)
      return;
    if (next == for_ever) return run_report::get().keep_device(entry);
    run_report::get().leave_device(
        entry, found.used_device
                   ? "a first trial showed that the device would not gain on "
                     "work of this size"
                   : "no loop, vector or matrix is large enough to gain from "
                     "the device");
  }

  std::atomic<int>& trials_left(entry_point entry) const {
    return trials_left_[static_cast<int>(entry)];
  }

  model_data data_;
  mutable std::array<std::atomic<int>, 3> trials_left_ = {trials, trials,
                                                          trials};
};

template <typename X>
bool is_data(const X& x) {
  return model_state::evaluation::is_under_way() &&
         model_state::evaluation::data().has(model_data::address_of(x));
}

/** A container of Stan's on the device. */
template <typename X>
term upload(const X& x) {
  if constexpr (!stan::is_var<stan::scalar_type_t<X>>::value) {
    if (resident::is_data(x))
      return model_state::evaluation::data().on_device(x);
  }
  return model_state::evaluation::send(resident::gather(x));
}

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_RESIDENT_MODEL_STATE_HPP_
