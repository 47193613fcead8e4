// rewriter MODEL.hpp OUTPUT.hpp
//
// Adds a device version to the C++ that stanc wrote, and prints the report. It
// fails, with the reason, if the model should be built as it is. With
// SMG_ANY_SIGNS set, eigenvectors and singular vectors go to the device too.
#include <cstdlib>
#include <exception>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

#include "stan/math/gpu/cmdstan/rewriter/rewrite.hpp"

int main(int count, char** arguments) {
  if (count != 3) {
    std::cerr << "usage: rewriter MODEL.hpp OUTPUT.hpp\n";
    return 2;
  }
  try {
    std::ifstream in(arguments[1], std::ios::binary);
    const auto model = stan::math::gpu::detail::rewriter::rewrite(
        {std::istreambuf_iterator<char>(in), {}},
        std::getenv("SMG_ANY_SIGNS") != nullptr);
    if (!model.source.empty()) {
      std::cout << model.notes;
      return std::ofstream(arguments[2], std::ios::binary)
                     << model.source << std::flush
                 ? 0
                 : 2;
    }
    std::cout << "stan-math-gpu: this program has no work for the device.\n";
  } catch (const std::exception& e) {
    std::cout << "stan-math-gpu: cannot use this model's C++: " << e.what()
              << ".\n";
  }
  return 1;
}
