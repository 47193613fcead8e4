// The ways that evaluations have taken through a model's statements. An edge
// says what to do at a statement, so that following one needs no tracing.
#ifndef STAN_MATH_GPU_CMDSTAN_COMPILED_TRACE_TREE_HPP_
#define STAN_MATH_GPU_CMDSTAN_COMPILED_TRACE_TREE_HPP_

#include "stan/math/gpu/cmdstan/stan_math.hpp"
#ifdef STAN_MATH_GPU_IN_STAN

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "stan/math/gpu/ad/plan/plan.hpp"
#include "stan/math/gpu/cmdstan/compiled/host_variables.hpp"
#include "stan/math/gpu/cmdstan/trace/interpreter.hpp"

namespace stan::math::gpu::detail::resident {

/** A deferred statement. */
struct origin {
  step of;
  trace::workload work;
  double transfers;  ///< the time to send its inputs
};

using origins = std::map<std::size_t, origin>;  // by offset

/** What the statements so far have left. */
struct pending {
  trace::frame scope;  ///< the deferred variables, and copies of the host's
  std::map<std::string, origins> deferred =
      {};  ///< those that the host does not have
  std::set<std::string> on_device =
      {};  ///< the copies of matrices that are there
  std::set<int> tables_on_device = {};
  std::vector<graph::node> summands = {};
  std::vector<graph::node> failures = {};
  origins of_summands = {};
  origins of_failures = {};

  void forget(const std::string& name) {
    scope.variables.erase(name);
    deferred.erase(name);
    on_device.erase(name);
  }
};

/** A host variable is set. */
struct delivery {
  std::size_t reference;
  std::vector<int> sizes;
  std::optional<double> fill = {};  ///< its one value, which takes no output
  index matrices = 0;               ///< its outputs, if they stay on the device
};

struct edge;

/** The ways on from a state at one statement. */
struct junction {
  std::vector<std::size_t>
      unknown;  ///< the references that the state has no copy of
  std::vector<std::unique_ptr<edge>> edges;
};

struct state {
  pending left;
  std::map<std::pair<std::size_t, bool>, junction> exits =
      {};  ///< by offset, and whether it is offered
};

struct edge {
  state to;
  std::vector<std::int64_t> signature = {};
  bool defers = false;
  std::vector<capture> captures = {};
  std::vector<delivery> deliveries = {};
  std::shared_ptr<const graph::plan> plan = {};
  double time_saved = 0;
};

}  // namespace stan::math::gpu::detail::resident

#endif  // STAN_MATH_GPU_IN_STAN
#endif  // STAN_MATH_GPU_CMDSTAN_COMPILED_TRACE_TREE_HPP_
