R"=====(
// Notes in the status word the first pivot, of a column of them, that is no more than
// `tolerance` times its terms. If ROOTS, the pivots are square roots. An item has one.

KERNEL find_rounded_pivot(__global real* p_buffer, layout p_layout, __global real* t_buffer,
                          layout t_layout, real tolerance, __global status* word) {
  const int i = get_global_id(0);
  if (i >= p_layout.rows) return;
  const real pivot = get(view(p_buffer, p_layout), i, 0), terms = get(view(t_buffer, t_layout), i, 0);
  if (!(fabs(pivot) > tolerance * (ROOTS ? sqrt(terms) : terms)))
    atomic_max(&word->rounded_pivot, (uint)(p_layout.rows - i));
}
)====="
