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
 * The warm median time of each of `runs`. They take turns three times, so that
 * a card that slows as it heats up treats them alike.
 */
inline std::vector<double> race(const std::vector<std::function<void()>>& runs,
                                double turn_ms = 30) {
  std::vector<std::vector<double>> times(runs.size());
  for (int turn = 0; turn < 3; ++turn) {
    for (std::size_t r = 0; r < runs.size(); ++r) {
      if (turn == 0 || times[r].back() < turn_ms) runs[r]();
      for (double spent = 0; spent < turn_ms; spent += times[r].back())
        times[r].push_back(milliseconds(runs[r]));
    }
  }
  std::vector<double> medians(runs.size());
  std::transform(times.begin(), times.end(), medians.begin(), median);
  return medians;
}

}  // namespace benchmark
#endif  // TEST_BENCHMARK_TIMING_HPP_
