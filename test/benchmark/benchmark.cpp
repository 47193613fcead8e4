// Times the public functions beside every peer that was found, in one run.
//
//   benchmark [section ...] [size ...]
#include <cstdio>
#include <exception>
#include <functional>
#include <iostream>
#include <map>
#include <set>
#include <stdexcept>
#include <string>

#include "test/benchmark/sections.hpp"

int benchmark::platform_id() {
  return stan::math::gpu::detail::current_device().info.platform_id;
}
int benchmark::device_id() {
  return stan::math::gpu::detail::current_device().info.device_id;
}

namespace {

void run(const std::set<std::string>& named, const benchmark::sizes& given) {
  using benchmark::sizes;
  const bool gpu = stan::math::gpu::detail::current_device().info.is_gpu();
  const auto either = [&](const sizes& on_gpu) {
    return !given.empty() ? given : gpu ? on_gpu : sizes{256, 1024};
  };
  const sizes all = either({256, 1024, 2225, 4096, 7305, 16384});
  const int large = either({8192}).back();
  std::map<std::string, std::function<void()>> sections = {
      {"gp", [&] { benchmark::gaussian_process(all); }},
      {"latent_gp",
       [&] {
         benchmark::latent_gp(either({1024, 4096}));
       }},
      {"laplace",
       [&] {
         benchmark::laplace(either({1024, 4096}));
         benchmark::matern(either({4096}).back());
         benchmark::laplace_memory(either({20000}).back());
       }},
      {"vecchia",
       [&] {
         benchmark::vecchia(given.empty() ? (gpu ? 250000 : 10000) : given[0]);
       }},
      {"gradients",
       [&] {
         benchmark::formula_gradient(gpu ? 2000 : 500);
         benchmark::multilevel(gpu ? 1000000 : 100000);
       }},
      {"formulas", [&] { benchmark::formulas(10000000); }},
      {"regression", [&] { benchmark::regression(gpu ? 1000000 : 100000); }},
      {"bandwidth", [&] { benchmark::bandwidth(large); }},
      {"streams",
       [&] {
         for (const int n : either({1024, 2225})) benchmark::streams(n);
       }},
      {"baseline", [&] { benchmark::versus_baseline(all); }},
      {"baseline_bandwidth", [&] { benchmark::versus_baseline({0}); }},
      {"tridiagonal",
       [&] {
         benchmark::tridiagonal(either({256, 1024, 2048, 4096, 8192}));
       }},
      {"transfers", benchmark::transfers},
      {"offload", benchmark::offload_crossovers},
      {"memory", [&] { benchmark::memory(large); }},
      {"prediction",
       [&] { benchmark::prediction_memory(gpu ? 4096 : 256, 1000000); }},
      {"profile", [&] {
         for (const int n : either({4096})) benchmark::profile(n);
       }}};
  for (const auto& entry : benchmark::peers()) {
    const std::string name = entry.first;
    const sizes orders = name == "cuda"    ? all
                         : name == "eigen" ? either({256, 1024})
                                           : either({256, 1024, 4096});
    sections[name] = [=] { benchmark::versus_peer(name, orders); };
  }
  if (benchmark::peers().count("cuda") != 0) {
    sections["batches"] = [&] {
      benchmark::batches(either({8, 32, 64, 128, 512}));
    };
    sections["lu_float_and_thin"] = [&] {
      benchmark::lu_float_and_thin(either({256, 1024, 2225, 4096, 8192}));
    };
    sections["decompositions"] = [&] {
      benchmark::decompositions(either({256, 1024, 2048, 4096, 8192, 1000000}));
    };
  }
  if (stan::math::gpu::detail::contains(
          stan::math::opencl_context.description(), "with int8")) {
    sections["int8"] = [&] { benchmark::int8_products(either({8192, 16384})); };
    sections["cards"] = [&] { benchmark::modelled_cards(either({4096})); };
  }
  std::string list;
  for (const auto& section : sections) list += " " + section.first;
  for (const std::string& name : named) {
    if (sections.count(name) == 0) {
      throw std::invalid_argument(stan::math::gpu::detail::text(
          "no section ", name, "; this build has", list));
    }
  }
  std::printf(
      "%s\n\n| function | n | ours, ms | peer | peer, ms | speed ratio "
      "|\n|---|--:|--:|---|--:|--:|\n",
      stan::math::opencl_context.description().c_str());
  for (const auto& [name, section] : sections) {
    if (named.empty() || named.count(name) != 0) section();
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    std::set<std::string> named;
    benchmark::sizes given;
    for (int a = 1; a < argc; ++a) {
      const auto size =
          stan::math::gpu::detail::parse_natural(argv[a]).value_or(0);
      if (size > 1) {
        given.push_back(static_cast<int>(size));
      } else {
        named.insert(argv[a]);
      }
    }
    run(named, given);
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
}
