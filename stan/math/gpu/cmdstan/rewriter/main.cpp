// rewriter MODEL.hpp OUTPUT.hpp [REASON]
//
// Adds a device version to the C++ that stanc wrote, and prints the report. It
// fails, and prints the reason, if the model should be built as it is. Given a
// reason, it only makes the model say that when it runs; an empty one stands
// for a model whose own calls use the device.
//
// With SMG_ANY_SIGNS set, eigenvectors and singular vectors go to the device
// too. With SMG_REQUIRE, the model refuses to run on the host.
#include <cstdlib>
#include <exception>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

#include "stan/math/gpu/cmdstan/rewriter/announce.hpp"
#include "stan/math/gpu/cmdstan/rewriter/rewrite.hpp"

namespace rewriter = stan::math::gpu::detail::rewriter;

int main(int count, char** arguments) try {
  if (count != 3 && count != 4) {
    std::cerr << "usage: rewriter MODEL.hpp OUTPUT.hpp [REASON]\n";
    return 2;
  }
  std::ifstream in(arguments[1], std::ios::binary);
  std::string source(std::istreambuf_iterator<char>(in), {});
  rewriter::announcement facts{count == 4 ? arguments[3] : "",
                               std::getenv("SMG_REQUIRE") != nullptr};
  if (count == 3) {
    const auto model =
        rewriter::rewrite(source, std::getenv("SMG_ANY_SIGNS") != nullptr);
    if (model.source.empty()) {
      std::cout << "it has no work for the device"
                << model.notes.first_on_host() << "\n";
      return 1;
    }
    std::cout << model.notes;
    source = model.source;
    facts.draws_may_use_device = model.draws_may_use_device;
  }
  return std::ofstream(arguments[2], std::ios::binary)
                 << announced(source, facts) << std::flush
             ? 0
             : 2;
} catch (const std::exception& e) {
  std::cout << "its C++ cannot be used, as " << e.what() << "\n";
  return 1;
}
