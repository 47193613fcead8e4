// Finds, for the build's report, the loops that are plainly recursions. The
// proof that a loop is none needs the data, and is the tracer's.
#ifndef STAN_MATH_GPU_CMDSTAN_REWRITER_RECURSION_HPP_
#define STAN_MATH_GPU_CMDSTAN_REWRITER_RECURSION_HPP_

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "stan/math/gpu/cmdstan/rewriter/idioms.hpp"

namespace stan::math::gpu::detail::rewriter {

/** c for the index `n + c`, and nothing for one that is not n plus or minus
 * something. */
inline std::optional<int> lag_of(const expression& index,
                                 const std::string& n) {
  if (!is_single_index(index)) return std::nullopt;
  const expression& e = bare(index.operands[0]);
  if (e.is(n)) return 0;
  if (e.kind != expression::infix || !is_one_of(e.text, {"+", "-"}) ||
      !e.operands[0].is(n))
    return std::nullopt;
  const std::string& by = e.operands[1].text;
  const int size = e.operands[1].kind == expression::atom && is_digit(by[0])
                       ? std::stoi(by)
                       : 1;
  return e.text == "+" ? size : -size;
}

/** An rvalue of stanc's, as the user wrote it. */
inline std::string as_written(const expression& e) {
  std::vector<std::string> parts;
  for (auto i = e.operands.begin() + 2; i != e.operands.end(); ++i) {
    const std::string code =
        is_single_index(*i) ? code_of(bare(i->operands[0])) : ":";
    parts.push_back(code.find("::") == std::string::npos ? code : "...");
  }
  return bare(e.operands[0]).text + "[" + joined(parts) + "]";
}

/** A read in e of an entry that `a` has set in an earlier turn of the loop over
 * n. */
inline std::string earlier_entry(const expression& whole, const assignment& a,
                                 const std::string& n) {
  std::string found;
  whole.has([&](const expression& e) {
    if (!e.calls("stan::model::rvalue") || !bare(e.operands[0]).is(a.name))
      return false;
    for (std::size_t d = 0; d < a.indices.size() && d + 2 < e.operands.size();
         ++d) {
      const auto set = lag_of(a.indices[d], n),
                 read = lag_of(e.operands[d + 2], n);
      if (set && read && *read < *set) found = as_written(e);
    }
    return !found.empty();
  });
  return found;
}

/** What each turn reads from an earlier one, among the variables `outside` the
 * loop; or nothing. */
inline std::string carried_by(const statement& loop,
                              const std::set<std::string>& outside) {
  std::vector<assignment> writes;
  loop.visit([&](const statement& s) {
    if (const auto a = assignment::in(s); a && outside.count(a->name) != 0)
      writes.push_back(*a);
  });
  std::string found;
  std::set<std::string> set_in_turn;
  loop.body[0].visit([&](const statement& s) {
    const auto own = assignment::in(s);
    for (const assignment& a : writes) {
      const bool only_adds =
          own && own->name == a.name && own->old_value() != nullptr;
      for (const expression& e : s.values) {
        if (found.empty()) found = earlier_entry(e, a, loop.name);
        if (found.empty() && a.indices.empty() && !only_adds &&
            set_in_turn.count(a.name) == 0 &&
            reads_entries(own ? own->source : e, a.name))
          found = a.name;
      }
    }
    if (own && own->old_value() == nullptr) set_in_turn.insert(own->name);
  });
  return found;
}

}  // namespace stan::math::gpu::detail::rewriter
#endif  // STAN_MATH_GPU_CMDSTAN_REWRITER_RECURSION_HPP_
