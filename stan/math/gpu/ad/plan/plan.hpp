// Traced loops and their derivatives, as a list of launches that can be run
// again for other inputs. Threads may share a plan, each with a run of its own.
#ifndef STAN_MATH_GPU_AD_PLAN_PLAN_HPP_
#define STAN_MATH_GPU_AD_PLAN_PLAN_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "stan/math/gpu/ad/plan/pass.hpp"

namespace stan::math::gpu::detail::graph {

struct plan {
  /** The memory of one evaluation. */
  class run {
   public:
    run(stream& on, const plan& of)
        : on_(on), plan_(of), buffers_(of.sizes.size()) {}

    stream& on() const { return on_; }

    /** A buffer as a column, which starts undefined. */
    view<double>& operator[](int buffer) {
      if (!buffers_[buffer].memory)
        buffers_[buffer] = allocate<double>(on_, plan_.sizes[buffer], 1);
      return buffers_[buffer];
    }

    void forward() { take(plan_.forward); }
    void backward() { take(plan_.backward); }

    void launch(const pass& p) {
      launch_in_pieces(on_, p.code(on_), p.groups, p.operations,
                       (*this)[buffer_of_terms].buffer(), arguments{*this, p});
    }

   private:
    struct arguments {
      run& memory;
      const pass& of;

      friend void add_argument(argument_list& list, const arguments& a) {
        for (const int buffer : a.of.buffers) list.add(a.handle(buffer));
      }
      cl_mem handle(int buffer) const {
        const auto data = memory.plan_.data.find(buffer);
        return data != memory.plan_.data.end() ? data->second.buffer()
                                               : memory[buffer].buffer();
      }
    };

    void take(const std::vector<std::function<void(run&)>>& steps) {
      for (const auto& [buffer, entries] : plan_.data)
        entries.memory->will_be_read(on_);
      for (const auto& step : steps) step(*this);
      buffers_[buffer_of_terms] = {};
    }

    stream& on_;
    const plan& plan_;
    std::vector<view<double>> buffers_;
  };

  /** A table that comes in or goes out, with the place of its adjoint if it is
   * a variable. */
  struct port {
    int table;
    address value;
    address adjoint;
  };

  // The inputs that come from the host lie together, and so do the numbers that
  // go back.
  static constexpr int from_host = 1;
  static constexpr int totals =
      2;  ///< the sum, and then the count of failed checks
  static constexpr index total_count = 2;

  /** It has the adjoints of the host's inputs after the totals. A plan with
   * outputs has a buffer apart. */
  int to_host = totals;
  bool has_totals = false;
  index steps = 0;  ///< in the sources of its kernels

  std::vector<port> inputs;
  std::vector<port> outputs;

  std::vector<index> sizes = {1, 0, total_count};  ///< of the buffers
  std::map<int, view<void>> data;                  ///< by buffer
  std::vector<std::function<void(run&)>> forward;
  std::vector<std::function<void(run&)>>
      backward;  ///< from the outputs' adjoints
};

}  // namespace stan::math::gpu::detail::graph

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_PLAN_PLAN_HPP_
