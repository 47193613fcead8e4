R"=====(
// What one observation y with the linear predictor eta adds to a regression's log density,
// constants included. `dispersion` is sigma or phi. OBSERVE is the family's graph, as statements.

typedef struct {
  real value, d_eta, d_dispersion;
  real offences;  // 1 if an argument is outside its range
} observation;

HELPER observation observe(real y, real eta, real dispersion) {
  observation o;
  OBSERVE
  return o;
}

// An argument that is one number, or if `each` has rows, one for each observation. Then
// the derivatives go to `d_each`.
typedef struct {
  real common;
  matrix each, d_each;
} parameter;

typedef struct {
  matrix y;
  parameter alpha, dispersion;
} model;

// The arguments of both kernels. A group leaves a column of `sums`: X^T d_eta over its
// rows, and then the four sums of an observation.
#define GLM_PARAMETERS                                                                  \
  __global real *sums_buffer, layout sums_layout, __global real *x_buffer,              \
      layout x_layout, __global real *beta_buffer, layout beta_layout,                  \
      __global real *y_buffer, layout y_layout, real alpha, __global real *a_buffer,    \
      layout a_layout, __global real *da_buffer, layout da_layout, real dispersion,     \
      __global real *s_buffer, layout s_layout, __global real *ds_buffer, layout ds_layout
#define GLM_MODEL                                                         \
  {view(y_buffer, y_layout),                                              \
   {alpha, view(a_buffer, a_layout), view(da_buffer, da_layout)},         \
   {dispersion, view(s_buffer, s_layout), view(ds_buffer, ds_layout)}}

// Adds observation i to `total`, given X(i, :) beta and y(i). Gives its d_eta.
HELPER real add_observation(observation* total, model m, int i, real product, real y) {
  const observation o = observe(y, product + (m.alpha.common + get(m.alpha.each, i, 0)),
                                m.dispersion.common + get(m.dispersion.each, i, 0));
  put(m.alpha.d_each, i, 0, o.d_eta);
  put(m.dispersion.d_each, i, 0, o.d_dispersion);
  total->value += o.value;
  total->d_eta += o.d_eta;
  total->d_dispersion += o.d_dispersion;
  total->offences += o.offences;
  return o.d_eta;
}

// Leaves the sum of `value` over each run of `width` items in partial[its first item].
HELPER void sum_runs(real value, int width, __local real* partial) {
  barrier(CLK_LOCAL_MEM_FENCE);
  partial[ITEM] = value;
  for (int reach = width / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ITEM % width < reach) partial[ITEM] += partial[ITEM + reach];
  }
}

HELPER void store_totals(matrix sums, observation total, __local real* partial) {
#pragma unroll 1
  for (int k = 0; k < 4; ++k) {
    sum_runs(k == 0 ? total.value : k == 1 ? total.d_eta : k == 2 ? total.d_dispersion : total.offences,
             GROUP, partial);
    if (ITEM == 0) *at(sums, sums.rows - 4 + k, get_group_id(0)) = partial[0];
  }
}
)====="
