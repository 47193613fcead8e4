#ifndef TEST_BENCHMARK_TIMING_HPP_
#define TEST_BENCHMARK_TIMING_HPP_

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <vector>

namespace benchmark {

inline double milliseconds(const std::function<void()>& run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double, std::milli>(
             std::chrono::steady_clock::now() - start)
      .count();
}

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

/**
 * The warm median time of each of `runs`. A rested card runs faster for some
 * 50 ms, until its power limit takes hold, so the first round is not counted.
 * The rest go back and forth, so that none gains from its place in the order.
 */
inline std::vector<double> race(const std::vector<std::function<void()>>& runs,
                                double turn_ms = 60) {
  constexpr int rounds = 4;
  std::vector<std::vector<double>> times(runs.size());
  for (const auto& run : runs) run();  // compiles and allocates
  for (int round = 0; round <= rounds; ++round) {
    for (std::size_t place = 0; place < runs.size(); ++place) {
      const std::size_t r = round % 2 == 0 ? place : runs.size() - 1 - place;
      for (double spent = 0; spent < turn_ms; spent += times[r].back())
        times[r].push_back(milliseconds(runs[r]));
      if (round == 0) times[r].clear();
    }
  }
  std::vector<double> medians(runs.size());
  std::transform(times.begin(), times.end(), medians.begin(), median);
  return medians;
}

}  // namespace benchmark
#endif  // TEST_BENCHMARK_TIMING_HPP_
