R"=====(
// The start of every built-in program. The host defines `real` (double or
// float) and GROUP, the number of work-items in a group. A portable kernel is
// right for any GROUP that is a power of two, 1 included.

#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define HELPER static inline __attribute__((always_inline))
#define ITEM ((int)(get_local_id(0) % GROUP))  // tells the compiler its range

HELPER int ceil_div(int a, int b) { return (a + b - 1) / b; }

// a % b for a >= 0. Beside a / b, the operator compiles to an instruction that
// Oclgrind's check for unset values does not know.
HELPER int modulo(int a, int b) { return a - b * max(a / b, 0); }
)====="
