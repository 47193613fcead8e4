// Writes the source of every variant of every NVIDIA kernel into the current
// folder, as <variant>_<name>_<number>.cl, for compilers that need no GPU.
#include <fstream>
#include <string>

#include "stan/math/gpu/backend/nvidia/batch/backend.hpp"

namespace {

namespace detail = stan::math::gpu::detail;
namespace nvidia = detail::nvidia;

template <typename T>
void write_kernels(const char* variant, const nvidia::tuning& shapes) {
  int number = 0;
  const auto write = [&](const detail::kernel_spec& spec) {
    std::ofstream(detail::text(variant, "_", spec.name(), "_", ++number, ".cl"))
        << spec.source(spec.group());
  };
  write(nvidia::probe_spec<T>(shapes));
  write(nvidia::trsv_spec<T>(shapes));
  for (const nvidia::sytd2_shape& part : shapes.sytd2)
    write(nvidia::sytd2_spec<T>(shapes, part));
  write(nvidia::sb2st_spec<T>(shapes,
                              detail::portable::gpu_tuning().blocks.band));
  for (const int group : {shapes.panel_group, nvidia::largest_panel_group})
    write(nvidia::getrf_spec<T>(shapes, group, false));
  write(nvidia::getrf_spec<T>(shapes, 64, true));
  for (const int columns : {2, 8})
    write(nvidia::getrf_finish_spec<T>(shapes, columns));
  for (const nvidia::team_kernel& kernel :
       {nvidia::team_potrf, nvidia::team_trsm, nvidia::team_trsv,
        nvidia::team_inverse}) {
    for (const int side : {8, 32}) write(kernel.spec<T>(shapes, side));
  }
  write(
      nvidia::potrf_spec<T>(shapes, shapes.dataflow, {{false, false}, false}));
  if (shapes.low_latency_order > 0)
    write(nvidia::potrf_spec<T>(shapes, shapes.low_latency,
                                {{false, false}, false}));
  for (const bool a_by_rows : {false, true}) {
    for (const bool b_by_rows : {false, true}) {
      const nvidia::operand_access access{{a_by_rows, b_by_rows}, false};
      write(nvidia::trsm_spec<T>(shapes, access, false));
      if (shapes.low_latency_tiles > 0)
        write(nvidia::trsm_spec<T>(shapes, access, true));
      if (!a_by_rows)
        write(nvidia::trsm_symmetric_spec<T>(
            shapes, access, shapes.low_latency_tiles > 0 && b_by_rows));
      for (const nvidia::tile_shape& tile : shapes.gemm)
        write(nvidia::gemm_spec<T>(shapes, tile, access, false));
      for (const nvidia::thin_shape& tile : shapes.thin) {
        if (b_by_rows) write(nvidia::thin_spec<T>(shapes, tile, access));
      }
    }
  }
  for (int rank = 16; rank <= shapes.low_rank.deepest; rank *= 2)
    write(nvidia::low_rank_spec<T>(shapes, rank, rank == 32));
  if (shapes.direct_terms > 0) write(nvidia::direct_spec<T>(shapes));
  // The options that are independent of the storage order.
  for (const nvidia::tile_shape& tile : shapes.gemm) {
    if (!shapes.is_tensor) break;
    if (tile.can_carry())
      write(nvidia::gemm_spec<T>(shapes, tile, {{true, true}, false}, true));
    write(nvidia::gemm_spec<T>(shapes, tile, {{false, false}, true}, false));
    write(nvidia::gemm_spec<T>(
        shapes, tile, {{false, true, false, false, true}, false}, false));
    write(nvidia::gemm_spec<T>(shapes, tile,
                               {{false, true, false, true}, false}, false));
    write(nvidia::gemm_spec<T>(shapes, tile, {{true, true, true}, false},
                               tile.can_carry()));
  }
  write(nvidia::trsm_spec<T>(shapes, {{false, false}, true}, false));
}

void write_int8_kernels(const char* variant,
                        const nvidia::int8_tuning& shapes) {
  for (const detail::kernel_spec& spec :
       {nvidia::int8_balance.spec(shapes), nvidia::int8_units.spec(shapes),
        nvidia::int8_residues.spec(shapes), nvidia::int8_product_spec(shapes),
        nvidia::int8_rebuild.spec(shapes)})
    std::ofstream(detail::text(variant, "_", spec.name(), "_1.cl"))
        << spec.source(spec.group());
}

}  // namespace

int main() {
  write_int8_kernels("bytes80", nvidia::int8_tuning_80());
  write_int8_kernels("bytes90", nvidia::int8_tuning_90());
  write_kernels<double>("tensor90", nvidia::tuning_90());
  write_kernels<double>("tensor80", nvidia::tuning_80());
  write_kernels<double>("fma80-double", nvidia::fma_tuning<double>(80));
  write_kernels<double>("fma70-double", nvidia::fma_tuning<double>(70));
  write_kernels<float>("fma90-float", nvidia::float_tuning_90());
  write_kernels<float>("fma80-float", nvidia::fma_tuning<float>(80));
  write_kernels<float>("fma70-float", nvidia::fma_tuning<float>(70));
}
