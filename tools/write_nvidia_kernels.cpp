// Writes the source of every variant of every NVIDIA kernel into the current
// folder, as <capability>_<name>_<number>.cl, for compilers that need no GPU.
#include <fstream>
#include <string>

#include "stan/math/gpu/backend/nvidia/backend.hpp"

namespace {

namespace detail = stan::math::gpu::detail;
namespace nvidia = detail::nvidia;

void write_kernels(const nvidia::tuning& shapes) {
  int number = 0;
  const auto write = [&](const detail::kernel_spec& spec) {
    std::ofstream(
        detail::text(shapes.capability, "_", spec.name(), "_", ++number, ".cl"))
        << spec.source(spec.group());
  };
  write(nvidia::probe_spec(shapes));
  write(nvidia::trsv_spec(shapes));
  for (const int group : {shapes.panel_group, nvidia::largest_panel_group})
    write(nvidia::getrf_spec(shapes, group));
  for (const nvidia::tile_shape& tile : {shapes.dataflow, shapes.low_latency})
    write(nvidia::potrf_spec(shapes, tile, {{false, false}, false}));
  for (const bool a_by_rows : {false, true}) {
    for (const bool b_by_rows : {false, true}) {
      const nvidia::operand_access access{{a_by_rows, b_by_rows}, false};
      write(nvidia::trsm_spec(shapes, access));
      for (const nvidia::tile_shape& tile : shapes.gemm)
        write(nvidia::gemm_spec(shapes, tile, access, false));
    }
  }
  // The options that are independent of the storage order.
  for (const nvidia::tile_shape& tile : shapes.gemm) {
    if (tile.can_carry())
      write(nvidia::gemm_spec(shapes, tile, {{true, true}, false}, true));
    write(nvidia::gemm_spec(shapes, tile, {{false, false}, true}, false));
    write(nvidia::gemm_spec(shapes, tile, {{false, true, false, true}, false},
                            false));
    write(nvidia::gemm_spec(shapes, tile, {{true, true, true}, false},
                            tile.can_carry()));
  }
  write(nvidia::trsm_spec(shapes, {{false, false}, true}));
}

}  // namespace

int main() {
  write_kernels(nvidia::tuning_90());
  write_kernels(nvidia::tuning_80());
}
