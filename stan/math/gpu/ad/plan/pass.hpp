// Writes one kernel for loops of any shapes, as pass.cl describes.
#ifndef STAN_MATH_GPU_AD_PLAN_PASS_HPP_
#define STAN_MATH_GPU_AD_PLAN_PASS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "stan/math/gpu/expr/graph/evaluate.hpp"
#include "stan/math/gpu/expr/loops/algebra.hpp"

namespace stan::math::gpu::detail::graph {

inline constexpr const char* pass_source =
#include "stan/math/gpu/ad/plan/pass.cl"
    ;  // NOLINT(whitespace/semicolon)

/** Where a table starts, among a plan's buffers. */
struct address {
  int buffer = 0;
  index offset = 0;
};

/** The buffer from which lists are summed. */
inline constexpr int buffer_of_terms = 0;

/** What a pass finds at all points of some axes. */
struct section {
  indices axes;
  std::vector<std::pair<node, address>> stores =
      {};  ///< a value for each point
  std::vector<node> sums =
      {};  ///< a term for each group, one sum after another
  index first_sum = 0;
  index length = 0;  ///< the points of a group
  index groups = 0;
};

/** Enough groups to fill the device, and short chains of additions. */
inline section section_for(const device& d, const algebra& A,
                           const indices& axes) {
  section s{axes};
  const index points = A.points(axes),
              wanted = 4 * static_cast<index>(d.info.compute_units);
  s.length = d.kind == device_class::cpu
                 ? 2048
                 : d.group * std::clamp<index>(
                                 ceil_div(points, wanted * d.group), 1, 64);
  s.groups = ceil_div(points, s.length);
  return s;
}

struct pass {
  kernel_spec spec;
  std::vector<int> buffers;  ///< its arguments, after the terms
  index groups;
  index operations;  ///< of a group, at most
  index steps;       ///< the statements in its source
  mutable std::atomic<kernel*> built = nullptr;

  /** It is compiled at its first launch, since a plan may not be worth running.
   */
  kernel& code(stream& on) const {
    if (built.load() == nullptr) built = &kernel_for(on, spec);
    return *built;
  }
};

/** Of all of a plan's kernels. Drivers take seconds to compile that many. */
inline constexpr index most_steps = 12000;

class pass_writer {
 public:
  /** `find` gives the address of a table. */
  pass_writer(const algebra& kept, std::function<address(int)> find,
              index earlier_steps)
      : A_(kept), find_(std::move(find)), earlier_steps_(earlier_steps) {}

  /** @throw refusal if the kernel would be too large */
  std::shared_ptr<const pass> write(const device& d,
                                    const std::vector<section>& sections) {
    std::string code, parameters;
    index groups = 0, operations = 0;
    std::size_t sums = 0;
    for (const section& s : sections) {
      code += text("if (group < ", groups + s.groups,
                   ") {const int part = group - ", groups, ";") +
              block(s) + "} else ";
      groups += s.groups;
      constexpr index operations_in_a_step = 100;
      operations =
          (std::max)(operations, s.length * operations_in_a_step *
                                     static_cast<index>(names_.size()));
      sums = (std::max)(sums, s.sums.size());
    }
    std::vector<int> buffers;
    for (const auto& [buffer, type] : types_) {
      parameters += text(", __global ", type, "* restrict b", buffers.size());
      buffers.push_back(buffer);
    }
    if ((types_.size() + 2) * sizeof(cl_mem) > d.info.argument_bytes)
      throw refusal("it reads more variables than a kernel can take");
    std::vector<const char*> sources = operation_sources();
    sources.insert(sources.end(), {group_sums_source, pass_source});
    kernel_spec spec = kernel_spec::of<double>("pass", sources, d.group);
    spec.define("BUFFERS", parameters)
        .define("SECTIONS", code + "{}")
        .define("SUMS", static_cast<int>(sums));
    return std::shared_ptr<const pass>(new pass{
        std::move(spec), std::move(buffers), groups, operations, steps_});
  }

 private:
  std::string block(const section& s) {
    names_.clear();
    calls_.clear();
    shared_ = each_ = "";
    index stride = 1;
    for (arg axis : s.axes) {
      const index extent = A_.extent(axis);
      const std::string whole =
          stride == 1 ? "point" : text("point / ", stride);
      names_[axis.get()] =
          step("int",
               is_same(axis, s.axes.back())
                   ? whole + " + 1"
                   : text("modulo(", whole, ", ", extent, ") + 1"),
               true);
      stride *= extent;
    }
    for (const auto& [value, to] : s.stores) {
      const std::string found = name(value);
      each_ += text(buffer(to.buffer, "real"), "[", to.offset,
                    " + point] = ", found, ";");
    }
    for (std::size_t k = 0; k < s.sums.size(); ++k) {
      const std::string found = name(s.sums[k]);
      each_ += text("sums[", k, "] += ", found, ";");
    }
    return text(shared_, "FOR_EACH_POINT(part, ", s.length, ", ", stride, ") {",
                each_, "} sum_count = ", s.sums.size(),
                "; first_term = ", s.first_sum,
                " + part; term_stride = ", s.groups, ";");
  }

  /** Buffers are named by their order here, so that equal work is one kernel.
   */
  std::string buffer(int number, const char* type) {
    if (number == buffer_of_terms) return "terms";
    const auto known =
        std::find_if(types_.begin(), types_.end(),
                     [&](const auto& b) { return b.first == number; });
    const auto place = known - types_.begin();
    if (known == types_.end()) types_.emplace_back(number, type);
    return text("b", place);
  }

  std::string step(const char* type, const std::string& code, bool varies) {
    if (earlier_steps_ + ++steps_ > most_steps)
      throw refusal("its formula is too long to compile");
    std::string made = "t" + std::to_string(steps_);
    (varies ? each_ : shared_) +=
        text("const ", type, " ", made, " = ", code, ";");
    return made;
  }

  const std::string& name(arg root) {
    for (arg x :
         in_order({root}, [&](arg y) { return names_.count(y.get()) == 0; })) {
      const bool is_whole = x->holds != type::real;
      names_[x.get()] =
          !is_constant(x)
              ? step(is_whole ? "int" : "real",
                     x->op == &lookup ? read(x) : operation(x), x->varies)
          : is_whole ? text("((int)", static_cast<index>(x->value), ")")
                     : literal<double>(x->value);
    }
    return names_.at(root.get());
  }

  std::string read(arg x) {
    const table& t = A_.table_at(number_of(x));
    const address start = find_(number_of(x));
    std::string code =
        buffer(start.buffer, t.holds_integers ? "const int" : "const real") +
        text("[", start.offset);
    index stride = 1;
    for (std::size_t k = 0; k < x->arity; stride *= t.sizes[k++])
      code += text(" + ", stride, " * (",
                   x->arguments[k]->holds == type::real ? "(int)" : "",
                   names_.at(x->arguments[k].get()), " - 1)");
    return code + "]";
  }

  /** Whole numbers stay ints, since many cards are slow in double. */
  std::string operation(arg x) {
    const auto is_whole = [&](std::size_t k) {
      return k >= x->arity || x->arguments[k]->holds != type::real;
    };
    static const std::map<const primitive*, const char*> of_ints = {
        {&fmin, "min($0, $1)"},
        {&fmax, "max($0, $1)"},
        {&abs, "abs($0)"},
        {&quotient, "$0 / $1"}};
    const bool in_ints = x->holds != type::real && x->text == x->op->text &&
                         is_whole(0) && is_whole(1) && is_whole(2);
    const auto own = in_ints ? of_ints.find(x->op) : of_ints.end();
    const auto argument = [&](std::size_t k) {
      const bool stays =
          in_ints || !is_whole(k) || (x->op == &select && k == 0);
      return (stays ? "" : "(real)") + names_.at(x->arguments[k].get());
    };
    return code_for(own != of_ints.end() ? own->second : x->text, argument,
                    [&](const std::string& call) {
                      std::string& known = calls_[call];
                      if (known.empty()) known = step("jet", call, x->varies);
                      return known;
                    });
  }

  const algebra& A_;
  std::function<address(int)> find_;
  index earlier_steps_;
  std::vector<std::pair<int, const char*>> types_;  ///< of the buffers in use
  index steps_ = 0;

  // Of the section in hand.
  std::unordered_map<const node_data*, std::string> names_;
  std::map<std::string, std::string> calls_;
  std::string shared_, each_;
};

}  // namespace stan::math::gpu::detail::graph

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_AD_PLAN_PASS_HPP_
