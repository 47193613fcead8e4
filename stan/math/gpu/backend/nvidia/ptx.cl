R"=====(
// The PTX instructions that the tensor path uses, one helper each.
// CAPABILITY is 90 or 80.

#define WARP (ITEM / 32)
#define LANE (ITEM % 32)

// Hides where a pointer or an int came from. Left alone, the compiler saves a
// register by working it out again in each turn of a loop.
#define PIN_POINTER(p) __asm__ volatile("" : "+l"(p))
#define PIN_INT(i) __asm__ volatile("" : "+r"(i))

// For local memory that copies go to. They work at any multiple of 16 bytes, but
// off the 32-byte sectors they cost a product more energy, and on a card at its
// power limit 7% more time.
#define FOR_COPIES __attribute__((aligned(128)))

// Copies to local memory in the background, until await_copies() or an mbarrier.
HELPER void copy_pair(__local double* to, const __global double* from,
                      bool copy) {
  __asm__ volatile(
      "{ .reg .pred p; setp.ne.b32 p, %2, 0;"
      "  @p cp.async.cg.shared.global [%0], [%1], 16; }" ::"l"(to),
      "l"(from), "r"((int)copy) : "memory");
}

HELPER void copy_or_zero(__local double* to, const __global double* from,
                         bool copy) {
  __asm__ volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(
                       (uint)(size_t)to), "l"(from), "r"(copy ? 8 : 0)
                   : "memory");
}

HELPER void await_copies(void) {
  __asm__ volatile("cp.async.wait_all;" ::: "memory");
}

// Written with `if`, these would become a branch around each access.
HELPER double load_or_zero(const __global double* from, bool load) {
  double value = 0;
  __asm__ volatile(
      "{ .reg .pred p; setp.ne.b32 p, %2, 0; @p ld.global.f64 %0, [%1]; }"
      : "+d"(value) : "l"(from), "r"((int)load) : "memory");
  return value;
}

HELPER void store_if(__global double* to, double value, bool store) {
  __asm__ volatile(
      "{ .reg .pred p; setp.ne.b32 p, %2, 0; @p st.global.f64 [%0], %1; }" ::"l"(to),
      "d"(value), "r"((int)store) : "memory");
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

HELPER void sync_warp(void) {
  __asm__ volatile("bar.warp.sync -1;" ::: "memory");
}

// A barrier for the group that also tells whether `test` holds for any item.
HELPER bool sync_any(bool test) {
  int any;
  __asm__ volatile(
      "{ .reg .pred p, q; setp.ne.b32 p, %1, 0; bar.red.or.pred q, 0, p;"
      "  selp.b32 %0, 1, 0, q; }" : "=r"(any) : "r"((int)test) : "memory");
  return any;
}

// In integer instructions, which are done sooner.
HELPER bool is_finite(double x) { return (as_int2(x).y & 0x7ff00000) != 0x7ff00000; }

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

HELPER int int_from_lane(int value, int lane) {
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;"
                   : "+r"(value) : "r"(lane));
  return value;
}

HELPER double from_lane(double value, int lane) {
  const int2 bits = as_int2(value);
  return as_double(
      (int2)(int_from_lane(bits.x, lane), int_from_lane(bits.y, lane)));
}

HELPER uint warp_max(uint value) {
  __asm__ volatile("redux.sync.max.u32 %0, %0, -1;" : "+r"(value));
  return value;
}

// The first lane for which `test` holds, or 32.
HELPER int first_lane(bool test) { return 32 - warp_max(test ? 32 - LANE : 0); }

// 1 / sqrt(value) to about 22 bits, without a branch. The instruction takes
// subnormal numbers for zero, so those are scaled first.
HELPER double rough_reciprocal_root(double value) {
  const bool tiny = as_int2(value).y < 0x00100000;
  double root = tiny ? value * 0x1p108 : value;
  __asm__("rsqrt.approx.ftz.f64 %0, %0;" : "+d"(root));
  return as_double(as_int2(root) + (int2)(0, tiny ? 54 << 20 : 0));
}

// A counter that orders one group's writes before another group's reads.
HELPER int acquire(const __global int* counter) {
  int value;
  __asm__ volatile("ld.acquire.gpu.global.s32 %0, [%1];"
                   : "=r"(value) : "l"(counter) : "memory");
  return value;
}

HELPER void release(__global int* counter, int value) {
  __asm__ volatile("st.release.gpu.global.s32 [%0], %1;" ::"l"(counter),
                   "r"(value) : "memory");
}

HELPER void fence_device(void) {
  __asm__ volatile("fence.acq_rel.gpu;" ::: "memory");
}

// A packet passes one double between groups without a fence: each of its two
// words carries half of the bits beside a flag, for which the reader waits.
typedef ulong2 packet;

HELPER void send(__global packet* slot, double value, uint flag) {
  const uint2 bits = as_uint2(value);
  __asm__ volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(slot),
                   "l"(upsample(flag, bits.x)), "l"(upsample(flag, bits.y))
                   : "memory");
}

HELPER packet poll(const __global packet* slot) {
  ulong low, high;
  __asm__ volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                   : "=l"(low), "=l"(high) : "l"(slot) : "memory");
  return (packet)(low, high);
}

// The value in `seen`, or if that is not the packet wanted, the one to come.
HELPER double await_packet(packet seen, const __global packet* slot, uint flag) {
  while (seen.x >> 32 != flag || seen.y >> 32 != flag) seen = poll(slot);
  return as_double((uint2)((uint)seen.x, (uint)seen.y));
}

HELPER double receive(const __global packet* slot, uint flag) {
  return await_packet(poll(slot), slot, flag);
}
)====="
