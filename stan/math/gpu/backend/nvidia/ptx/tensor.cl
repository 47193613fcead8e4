R"=====(
// The PTX instructions that only the tensor path uses. It is in double.

// A tile that waits for memory gains from having whole lines fetched at once. Pairs of lines are
// faster still in gemm_thin.cl, except for a narrow tile of an A that is stored by columns.
#if STREAMS_A && (A_BY_ROWS || TILE_N > 16)
#define PREFETCH ".L2::256B"
#elif TILE_N <= 16
#define PREFETCH ".L2::128B"
#else
#define PREFETCH ""
#endif

// As copy_or_zero, for 16 bytes.
HELPER void copy_pair(__local double* to, const __global double* from,
                      bool copy) {
  __asm__ volatile(
      "{ .reg .pred p; setp.ne.b32 p, %2, 0;"
      "  @p cp.async.cg.shared.global" PREFETCH " [%0], [%1], 16; }" ::"l"(to),
      "l"(from), "r"((int)copy) : "memory");
}

// The same for entries that are read once, which the cache then gives up first.
HELPER void copy_pair_streaming(__local double* to, const __global double* from, bool copy) {
  __asm__ volatile(
      "{ .reg .pred p; .reg .b64 policy; setp.ne.b32 p, %2, 0;"
      "  createpolicy.fractional.L2::evict_first.b64 policy, 1.0;"
      "  @p cp.async.cg.shared.global.L2::cache_hint" PREFETCH " [%0], [%1], 16, policy; }" ::"l"(to),
      "l"(from), "r"((int)copy) : "memory");
}

// For a result that need not stay in the cache.
HELPER void store_streaming(__global double* to, double2 pair) {
  __asm__ volatile("st.global.cs.v2.f64 [%0], {%1, %2};" ::"l"(to), "d"(pair.x), "d"(pair.y)
                   : "memory");
}

// A warp's 16 x 8 sums += (16 x 16 of A) (16 x 8 of B). Lane 4g + t holds
//   a: A(g, t + 4i) and A(g + 8, t + 4i), for i from 0 to 3
//   b: B(t + 4i, g)
//   c: the sums (g, 2t), (g, 2t + 1), (g + 8, 2t), (g + 8, 2t + 1)
// Shallower instructions are as fast, but take more energy.
HELPER void mma(double* c, double8 a, double4 b) {
#if CAPABILITY >= 90
  __asm__ volatile(
      "mma.sync.aligned.m16n8k16.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, "
      "{%4,%5,%6,%7,%8,%9,%10,%11}, {%12,%13,%14,%15}, {%0,%1,%2,%3};"
      : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
      : "d"(a.s0), "d"(a.s1), "d"(a.s2), "d"(a.s3), "d"(a.s4), "d"(a.s5),
        "d"(a.s6), "d"(a.s7), "d"(b.s0), "d"(b.s1), "d"(b.s2), "d"(b.s3));
#else
  const double as[8] = {a.s0, a.s1, a.s2, a.s3, a.s4, a.s5, a.s6, a.s7};
  const double bs[4] = {b.s0, b.s1, b.s2, b.s3};
#pragma unroll
  for (int e = 0; e < 8; ++e) {
    __asm__ volatile(
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 "
        "{%0,%1}, {%2}, {%3}, {%0,%1};"
        : "+d"(c[e % 2 * 2]), "+d"(c[e % 2 * 2 + 1])
        : "d"(as[e]), "d"(bs[e / 2]));
  }
#endif
}

// A barrier in two halves: items arrive at it without waiting, and a phase
// completes each time that `count` have. Its phases are numbered from 0.
typedef ulong mbarrier;

HELPER void mbarrier_init(__local mbarrier* g, int count) {
  __asm__ volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"((uint)(size_t)g),
                   "r"(count) : "memory");
}

// One arrival for the whole warp.
HELPER void arrive_as_warp(__local mbarrier* g) {
  sync_warp();
  __asm__ volatile(
      "{ .reg .pred p; setp.eq.b32 p, %1, 0;"
      "  @p mbarrier.arrive.shared.b64 _, [%0]; }" ::"r"((uint)(size_t)g),
      "r"(LANE) : "memory");
}

// The item arrives once the copies that it has started are done.
HELPER void arrive_when_copied(__local mbarrier* g, bool arrive) {
  __asm__ volatile(
      "{ .reg .pred p; setp.ne.b32 p, %1, 0;"
      "  @p cp.async.mbarrier.arrive.noinc.shared.b64 [%0]; }" ::"r"(
          (uint)(size_t)g), "r"((int)arrive) : "memory");
}

#if CAPABILITY >= 90
#define TEST_PARITY "mbarrier.try_wait.parity.shared.b64"
#else
#define TEST_PARITY "mbarrier.test_wait.parity.shared.b64"
#endif

// Waits until the latest phase to complete has this parity. A barrier starts as
// if after phase -1.
HELPER void mbarrier_wait(__local mbarrier* g, int parity) {
  __asm__ volatile("{ .reg .pred p; waiting: " TEST_PARITY " p, [%0], %1;"
                   "  @!p bra waiting; }" ::"r"((uint)(size_t)g), "r"(parity)
                   : "memory");
}
)====="
