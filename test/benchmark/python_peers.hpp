// The times of JAX and PyTorch, from python_peers.py.
#ifndef TEST_BENCHMARK_PYTHON_PEERS_HPP_
#define TEST_BENCHMARK_PYTHON_PEERS_HPP_

#include <array>
#include <cmath>
#include <cstdio>
#include <map>
#include <sstream>
#include <string>

#include "test/benchmark/sections.hpp"

namespace benchmark {

struct peer_result {
  std::string name;
  double milliseconds = 0;
  double value = 0;
  double derivative = 0;  ///< by the second parameter

  void verify(double our_value, double our_derivative) const {
    benchmark::verify(std::abs(our_value / value - 1) < 1e-8 &&
                          std::abs(our_derivative / derivative - 1) < 1e-6,
                      "a gradient");
  }
};

/** Each peer's result for a model at each order. */
inline std::multimap<int, peer_result> run_peers(const std::string& model,
                                                 const sizes& orders) {
  std::string command = "python3 test/benchmark/python_peers.py " + model;
  for (const int n : orders) command += " " + std::to_string(n);
  std::multimap<int, peer_result> all;
  FILE* output = popen(command.c_str(), "r");
  if (output == nullptr) return all;
  std::array<char, 256> line{};
  while (fgets(line.data(), line.size(), output) != nullptr) {
    peer_result r;
    int n = 0;
    std::istringstream fields(line.data());
    if (fields >> r.name >> n >> r.milliseconds >> r.value >> r.derivative)
      all.emplace(n, r);
  }
  pclose(output);
  return all;
}

}  // namespace benchmark

#endif  // TEST_BENCHMARK_PYTHON_PEERS_HPP_
