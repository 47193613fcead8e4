R"=====(
// The PTX instructions that every variant uses, one helper each.

// Hides where a pointer or an int came from. Left alone, the compiler saves a
// register by working it out again in each turn of a loop.
#define PIN_POINTER(p) __asm__ volatile("" : "+l"(p))
#define PIN_INT(i) __asm__ volatile("" : "+r"(i))

#if REAL_BYTES == 8
#define REAL_TYPE "f64"
#define REAL_SIZE "8"
#define REAL_REGISTER "d"
#else
#define REAL_TYPE "f32"
#define REAL_SIZE "4"
#define REAL_REGISTER "f"
#endif

// Written with `if`, these would become a branch around each access.
HELPER real load_or_zero(const __global real* from, bool load) {
  real value = 0;
  __asm__ volatile(
      "{ .reg .pred p; setp.ne.b32 p, %2, 0; @p ld.global." REAL_TYPE " %0, [%1]; }"
      : "+" REAL_REGISTER(value) : "l"(from), "r"((int)load) : "memory");
  return value;
}

HELPER void store_if(__global real* to, real value, bool store) {
  __asm__ volatile(
      "{ .reg .pred p; setp.ne.b32 p, %2, 0; @p st.global." REAL_TYPE " [%0], %1; }" ::"l"(to),
      REAL_REGISTER(value), "r"((int)store) : "memory");
}

#if CAPABILITY >= 80
// Copies to local memory in the background, until await_copies() or an mbarrier.
HELPER void copy_or_zero(__local real* to, const __global real* from, bool copy) {
  __asm__ volatile("cp.async.ca.shared.global [%0], [%1], " REAL_SIZE ", %2;" ::"r"(
                       (uint)(size_t)to), "l"(from), "r"(copy ? REAL_BYTES : 0)
                   : "memory");
}

HELPER void await_copies(void) {
  __asm__ volatile("cp.async.wait_all;" ::: "memory");
}

HELPER uint reduce_max(uint value) {
  __asm__ volatile("redux.sync.max.u32 %0, %0, -1;" : "+r"(value));
  return value;
}
#else
HELPER void await_copies(void) {}
#endif

// Bit i is lane i's `test`.
HELPER uint ballot(bool test) {
  uint lanes;
  __asm__ volatile("{ .reg .pred p; setp.ne.b32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                   : "=r"(lanes) : "r"((int)test));
  return lanes;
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

HELPER int int_from_lane(int value, int lane) {
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;"
                   : "+r"(value) : "r"(lane));
  return value;
}

// 1 / sqrt(value) to about 22 bits. It takes subnormal numbers for zero.
HELPER real rough_reciprocal_root(real value) {
  __asm__("rsqrt.approx.ftz." REAL_TYPE " %0, %0;" : "+" REAL_REGISTER(value));
  return value;
}

// 1 / value likewise, and a subnormal result is zero.
HELPER real rough_reciprocal(real value) {
  __asm__("rcp.approx.ftz." REAL_TYPE " %0, %0;" : "+" REAL_REGISTER(value));
  return value;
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

// Each half is written, and read, at once. They order nothing else.
HELPER void post(__global ulong2* slot, ulong low, ulong high) {
  __asm__ volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(slot),
                   "l"(low), "l"(high) : "memory");
}

HELPER ulong2 poll_if(const __global ulong2* slot, ulong2 otherwise, bool look) {
  ulong low = otherwise.x, high = otherwise.y;
  __asm__ volatile(
      "{ .reg .pred p; setp.ne.b32 p, %3, 0; @p ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2]; }"
      : "+l"(low), "+l"(high) : "l"(slot), "r"((int)look) : "memory");
  return (ulong2)(low, high);
}
)====="
