R"=====(
// multiply_tile, with mma.sync or with wgmma. Slabs pass through STAGES stages of local memory,
// each with TILE_M rows of A and then TILE_N of B. A warp keeps WARP_M x WARP_N sums.

#define STAGE ((TILE_M + TILE_N) * DEPTH)
#define FRAGMENTS_M (WARP_M / 16)
#define FRAGMENTS_N (WARP_N / 8)
#define WARP_ROW (WARP % (TILE_M / WARP_M) * WARP_M)
#define WARP_COLUMN (WARP / (TILE_M / WARP_M) * WARP_N)

// A tile's part of its first slabs, and the bytes from there to the next ones.
typedef struct {
  const __global uchar *a, *b;
  long a_stride, b_stride;
  int slabs;
} tile_source;

#if CAPABILITY < 90

#define DECLARE_BARRIERS(name) __local void* name = 0

// Every item copies a share of the slab, and then moves `from` on to the next.
HELPER void fetch_slab(__local uchar* stage, tile_source* from) {
  if (from->slabs > 0) {
#pragma unroll
    for (int e = 0; e < TILE_M * DEPTH; e += 16 * GROUP)
      copy_16_bytes(stage + e + 16 * ITEM, from->a + e + 16 * ITEM);
#pragma unroll
    for (int e = 0; e < TILE_N * DEPTH; e += 16 * GROUP)
      copy_16_bytes(stage + TILE_M * DEPTH + e + 16 * ITEM, from->b + e + 16 * ITEM);
  }
  commit_copies();
  from->a += from->a_stride;
  from->b += from->b_stride;
  --from->slabs;
}

HELPER void multiply_tile(uint (*sums)[FRAGMENTS_N][4], tile_source from, __local uchar* stages,
                          __local void* unused) {
  const int slabs = from.slabs;
#pragma unroll
  for (int s = 0; s < STAGES - 1; ++s) fetch_slab(stages + s * STAGE, &from);
  const int a_place = place_in_slab(WARP_ROW + LANE % 16, LANE / 16 * 16);
  const int b_place =
      place_in_slab(TILE_M + WARP_COLUMN + LANE / 16 * 8 + LANE % 8, LANE / 8 % 2 * 16);
  int now = 0, last = (STAGES - 1) * STAGE;
  for (int slab = 0; slab < slabs; ++slab) {
    await_oldest_copies();
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < DEPTH; k += 32) {
      uint4 a[FRAGMENTS_M], b[FRAGMENTS_N / 2];
#pragma unroll
      for (int m = 0; m < FRAGMENTS_M; ++m)
        a[m] = load_blocks(stages + now + a_place + place_in_slab(16 * m, k));
#pragma unroll
      for (int n = 0; n < FRAGMENTS_N / 2; ++n)
        b[n] = load_blocks(stages + now + b_place + place_in_slab(16 * n, k));
      if (k == 0) fetch_slab(stages + last, &from);
#pragma unroll
      for (int f = 0; f < FRAGMENTS_M * FRAGMENTS_N; ++f) {
        const int m = f % FRAGMENTS_M, n = f / FRAGMENTS_M;
        mma_bytes(sums[m][n], a[m], n % 2 == 0 ? b[n / 2].lo : b[n / 2].hi);
      }
    }
    last = now;
    now = now == (STAGES - 1) * STAGE ? 0 : now + STAGE;
  }
}

#else

#define DECLARE_BARRIERS(name) __local mbarrier name[STAGES]

// One item starts the copies, which complete a phase of the stage's barrier.
HELPER void fetch_slab(__local uchar* stages, __local mbarrier* arrived, tile_source from, int slab) {
  if (ITEM != 0 || slab >= from.slabs) return;
  const int s = (uint)slab % STAGES;
  expect_bytes(arrived + s, STAGE);
  copy_bulk(stages + s * STAGE, from.a + slab * from.a_stride, TILE_M * DEPTH, arrived + s);
  copy_bulk(stages + s * STAGE + TILE_M * DEPTH, from.b + slab * from.b_stride, TILE_N * DEPTH,
            arrived + s);
}

HELPER void multiply_tile(uint (*sums)[FRAGMENTS_N][4], tile_source from, __local uchar* stages,
                          __local mbarrier* arrived) {
  if (ITEM == 0) {
    for (int s = 0; s < STAGES; ++s) mbarrier_init(arrived + s, 1);
    fence_for_bulk_copies();
    for (int s = 0; s < STAGES; ++s) fetch_slab(stages, arrived, from, s);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int slab = 0; slab < from.slabs; ++slab) {
    const int s = (uint)slab % STAGES;
    mbarrier_wait(arrived + s, (uint)slab / STAGES % 2);
    start_warpgroup_products();
#pragma unroll
    for (int k = 0; k < DEPTH; k += 32) {
      warpgroup_mma(sums[0], stages + s * STAGE + place_in_slab(WARP / 4 * 64, k),
                    stages + s * STAGE + place_in_slab(TILE_M, k));
    }
    // The tensor cores work on this slab while the last one's stage is filled again.
    await_earlier_warpgroup_products();
    barrier(CLK_LOCAL_MEM_FENCE);
    if (slab > 0) fetch_slab(stages, arrived, from, slab - 1 + STAGES);
  }
  await_warpgroup_products(sums[0]);
}

#endif
)====="
