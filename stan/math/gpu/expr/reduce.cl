R"=====(
// C(slice, j) = alpha * (the REDUCTION of FORMULA over a slice of the rows of
// column j) / divisor + beta * C(slice, j), with FORMULA as formula.cl describes. Only the
// rows in the band of `domain` count.
//
// A group takes one slice of tile_cols columns, and `lanes` items share a
// column. Neighbouring items read neighbouring memory: down a column, or along
// a row if `by_rows`. Each keeps UNROLL loads of each operand in flight. The
// order of the terms depends on the launch shape alone.
//
// A partial result is a value, and for some reductions a second part, which
// starts as the expression EXTRA and goes to E.

#define SUM 0
#define COMPENSATED_SUM 1  // the extra is the rounding error so far
#define MAX 2
#define ARGMAX 3       // the extra is the first row with the largest value
#define LOG_SUM_EXP 4  // the value is the largest x, the extra the others' sum of exp(x - value)

#if REDUCTION == ARGMAX
typedef int extra_type;
#else
typedef real extra_type;
#endif

typedef struct {
  real value;
  extra_type extra;
} partial;

HELPER partial make_partial(real value, extra_type extra) {
  const partial p = {value, extra};
  return p;
}

HELPER partial no_terms(void) {
  if (REDUCTION == SUM || REDUCTION == COMPENSATED_SUM) return make_partial(0, 0);
  return make_partial(-INFINITY, REDUCTION == ARGMAX ? INT_MAX : 0);
}

// A NaN counts as larger than any number, so that it is passed on.
HELPER bool is_larger(real a, real b) { return a > b || (isnan(a) && !isnan(b)); }

HELPER partial combine(partial a, partial b) {
#if REDUCTION == SUM
  return make_partial(a.value + b.value, 0);
#elif REDUCTION == COMPENSATED_SUM
  const real sum = a.value + b.value, b_part = sum - a.value;
  const real error = (a.value - (sum - b_part)) + (b.value - b_part);
  return make_partial(sum, isfinite(error) ? a.extra + b.extra + error : 0);
#elif REDUCTION == LOG_SUM_EXP
  const bool b_leads = is_larger(b.value, a.value);
  const real ratio = a.value == b.value ? 1 : exp(-fabs(a.value - b.value));
  return make_partial(b_leads ? b.value : a.value,
                      b_leads ? fma(1 + a.extra, ratio, b.extra) : fma(1 + b.extra, ratio, a.extra));
#else
  const bool b_leads = is_larger(b.value, a.value) ||
                       (REDUCTION == ARGMAX && !is_larger(a.value, b.value) && b.extra < a.extra);
  return make_partial(b_leads ? b.value : a.value, b_leads ? b.extra : a.extra);
#endif
}

HELPER real final_value(partial p) {
  if (REDUCTION == COMPENSATED_SUM) return p.value + p.extra;
  if (REDUCTION == LOG_SUM_EXP) return p.value + log1p((real)p.extra);
  return p.value;
}

HELPER partial add_term(partial p, operands in, entries e, int i, int j) {
  NAME_OPERANDS
  // In one expression, a product and the sum are fused.
  if (REDUCTION == SUM) return make_partial(p.value + (FORMULA), 0);
  return combine(p, make_partial(FORMULA, EXTRA));
}

// Rows first, first + lanes, ... of column j, up to `bottom`.
HELPER partial reduce_rows(operands in, int first, int bottom, int lanes, int j) {
  const bool unchecked = all_stored(in, first, bottom - 1, j);
  partial total = no_terms();
  for (; first + (UNROLL - 1) * lanes < bottom; first += UNROLL * lanes) {
    entries e[UNROLL];
    if (unchecked) {
#pragma unroll
      for (int p = 0; p < UNROLL; ++p) e[p] = load_stored(in, first, j, p * lanes);
    } else {
#pragma unroll
      for (int p = 0; p < UNROLL; ++p) e[p] = load_entries(in, first + p * lanes, j);
    }
    partial run = no_terms();
#pragma unroll
    for (int p = 0; p < UNROLL; ++p) run = add_term(run, in, e[p], first + p * lanes, j);
    total = combine(total, run);
  }
  for (int i = first; i < bottom; i += lanes)
    total = add_term(total, in, load_entries(in, i, j), i, j);
  return total;
}

#define HAS_EXTRA (REDUCTION != SUM && REDUCTION != MAX)

KERNEL reduce(__global real* c_buffer, layout c_layout,
              __global extra_type* e_buffer, layout e_layout, layout domain,
              real alpha, real beta, real divisor, int slice_rows, int tile_cols, int lanes,
              int by_rows OPERAND_PARAMETERS) {
  __local real values[GROUP];
  __local extra_type extras[HAS_EXTRA ? GROUP : 1];
  const int tiles = ceil_div(domain.cols, tile_cols), slices = c_layout.rows;
  const int item = BATCHED ? (int)get_group_id(0) / (tiles * slices) : 0;
  const int id = get_group_id(0) - item * tiles * slices;
  const matrix C = view(c_buffer, batch_item(c_layout, item));
  const layout E = batch_item(e_layout, item);
  const operands in = OPERAND_VALUES;
  const int slice = id / tiles, left = modulo(id, tiles) * tile_cols;
  const int right = min(left + tile_cols, domain.cols), width = GROUP / lanes;
  const int lane = by_rows ? ITEM / width : ITEM & (lanes - 1);
  const int place = by_rows ? ITEM & (width - 1) : ITEM / lanes;
  const int next_lane = by_rows ? width : 1;

  for (int column = left; column < right; column += width) {
    const int j = column + place;
    const int top = max(slice * slice_rows, j - domain.high);
    const int end = min(slice * slice_rows + slice_rows, domain.rows);
    const int bottom = j < right ? min(end, j - domain.low + 1) : 0;
    partial own = reduce_rows(in, top + lane, bottom, lanes, j);
    values[ITEM] = own.value;
    if (HAS_EXTRA) extras[ITEM] = own.extra;
    for (int reach = lanes / 2; reach > 0; reach /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (lane < reach) {
        const int other = ITEM + reach * next_lane;
        own = combine(own, make_partial(values[other], HAS_EXTRA ? extras[other] : 0));
        values[ITEM] = own.value;
        if (HAS_EXTRA) extras[ITEM] = own.extra;
      }
    }
    if (lane == 0 && j < right) {
      const real old = beta == 0 ? 0 : beta * get(C, slice, j);
      put(C, slice, j, alpha * (slices == 1 ? final_value(own) / divisor : own.value) + old);
      if (HAS_EXTRA && is_stored(E, slice, j)) e_buffer[offset_of(E, slice, j)] = own.extra;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
)====="
