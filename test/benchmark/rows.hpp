// The benchmark's rows as plain calls, for comparing two versions of the
// library.
#ifndef TEST_BENCHMARK_ROWS_HPP_
#define TEST_BENCHMARK_ROWS_HPP_

#include <array>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace benchmark {

using named_runs = std::vector<std::pair<std::string, std::function<void()>>>;

/** Gives the rows of order n, or for n = 0 those of fixed sizes. Each run
 * waits. */
using row_maker = named_runs (*)(int n);

/** This version's, and the baseline's if one was linked in. */
inline std::array<row_maker, 2>& versions() {
  static std::array<row_maker, 2> both{};
  return both;
}

}  // namespace benchmark
#endif  // TEST_BENCHMARK_ROWS_HPP_
