// This version against the checkout that make's BASELINE names, in one process.
#include <cstddef>
#include <vector>

#include "test/benchmark/rows.hpp"
#include "test/benchmark/sections.hpp"

namespace benchmark {

void versus_baseline(const sizes& orders) {
  if (versions()[1] == nullptr) return;
  for (const int n : orders) {
    const named_runs ours = versions()[0](n);
    const named_runs theirs = versions()[1](n);
    for (std::size_t r = 0; r < ours.size(); ++r) {
      const std::vector<double> ms = race({ours[r].second, theirs[r].second},
                                          n > 0 && n <= 1024 ? 15 : 60);
      report(ours[r].first, n, ms[0], "baseline", ms[1]);
    }
  }
}

}  // namespace benchmark
