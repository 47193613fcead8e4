R"=====(
// Writes COUNT numbers, which arrive as an argument, down the column C. Unlike
// a transfer, this never makes the host wait.

typedef struct {
  real value[COUNT];
} numbers;

KERNEL set_values(__global real* c_buffer, layout c_layout, numbers given) {
  const matrix C = view(c_buffer, c_layout);
  for (int i = ITEM; i < COUNT; i += GROUP) put(C, i, 0, given.value[i]);
}
)====="
