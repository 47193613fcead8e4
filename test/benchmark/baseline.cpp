// This version against the checkout that make's BASELINE names, in one process.
#include <cstddef>
#include <vector>

#include "test/benchmark/rows.hpp"
#include "test/benchmark/sections.hpp"

namespace benchmark {

void versus_baseline(const sizes& orders) {
  if (versions()[1] == nullptr) return;
  sizes all = orders;
  all.push_back(0);
  for (const int n : all) {
    const named_runs ours = versions()[0](n);
    const named_runs theirs = versions()[1](n);
    for (std::size_t r = 0; r < ours.size(); ++r) {
      const std::vector<double> ms = race({ours[r].second, theirs[r].second});
      report(ours[r].first, n, ms[0], "baseline", ms[1]);
    }
  }
}

}  // namespace benchmark
