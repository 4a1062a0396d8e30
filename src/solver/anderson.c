#include "src/solver/anderson.h"

#include "base/linear.h"

enum { CYCLES = MIXING_DEPTH + 1 };

Status anderson_build(const Flow *flow, const uint32_t *piece_of, Anderson *anderson, Error *err) {
  *anderson = (Anderson){.pool = {flow->pool.backend, NULL}};
  MixArgs *args = &anderson->args;
  *args = (MixArgs){.populations = flow->populations, .reached = flow->moments, .piece_of = piece_of};
  args->start = flow_take_moments(flow, &anderson->pool);
  for (int age = 0; age < MIXING_DEPTH; age++) {
    args->residuals[age] =
        pool_take(&anderson->pool, MOMENT_COUNT * flow->lattice->table.stride, sizeof(Bfloat16));
    args->advances[age] =
        pool_take(&anderson->pool, MOMENT_COUNT * flow->lattice->table.stride, sizeof(Bfloat16));
  }
  anderson_forget(anderson);
  return backend_status(anderson->pool.backend, err);
}

void anderson_release(Anderson *anderson) {
  pool_release(&anderson->pool);
}

void anderson_forget(Anderson *anderson) {
  const size_t bytes = MOMENT_COUNT * (size_t)anderson->args.populations.table.stride * sizeof(Bfloat16);
  for (int age = 0; age < MIXING_DEPTH; age++) {
    backend_clear(anderson->pool.backend, anderson->args.residuals[age], bytes);
    backend_clear(anderson->pool.backend, anderson->args.advances[age], bytes);
  }
  anderson->remembered = 0;
}

/* The weights, summing to 1, that make the mixture of the newest `count` residuals smallest. A ridge on the
 * diagonal keeps them moderate where residuals are nearly parallel. False if the products are unusable. */
static bool least_mixture(const Anderson *anderson, int count, double weights[CYCLES]) {
  const double ridge = 1e-5;
  double matrix[CYCLES * CYCLES] = {0}, total = 0;
  for (int i = 0; i < count; i++) {
    for (int j = 0; j < count; j++)
      matrix[i * count + j] = anderson->products[i][j] * (i == j ? 1 + ridge : 1);
    weights[i] = 1;
  }
  if (!linear_solve(count, matrix, weights)) return false;
  for (int i = 0; i < count; i++) total += weights[i];
  for (int i = 0; i < count; i++) weights[i] /= total;
  return total > 0 && isfinite(total);
}

/* The oldest array has just been overwritten, and becomes the newest. */
static void rotate(Bfloat16 *arrays[MIXING_DEPTH]) {
  Bfloat16 *newest = arrays[MIXING_DEPTH - 1];
  memmove(arrays + 1, arrays, (MIXING_DEPTH - 1) * sizeof *arrays);
  arrays[0] = newest;
}

static void remember(double history[CYCLES], double newest) {
  memmove(history + 1, history, (CYCLES - 1) * sizeof *history);
  history[0] = newest;
}

double anderson_mix(Anderson *anderson, const Flow *flow) {
  Backend *backend = anderson->pool.backend;
  MixArgs *args = &anderson->args;
  double(*products)[CYCLES] = anderson->products;
  for (int i = CYCLES - 1; i > 0; i--)
    for (int j = CYCLES - 1; j > 0; j--) products[i][j] = products[i - 1][j - 1];
  flow->run->mix_compare(backend, args, flow->lattice->nodes, products[0]);
  remember(anderson->extra_residuals, anderson->extra_residual);
  remember(anderson->extra_outcomes, anderson->extra ? *anderson->extra : 0);
  for (int i = 0; i < CYCLES; i++)
    products[i][0] = products[0][i] += anderson->extra_residual * anderson->extra_residuals[i];

  double weights[CYCLES] = {0};
  int count = 1 + anderson->remembered;
  if (!least_mixture(anderson, count, weights)) count = 1;
  for (int age = 1; age < count && anderson->extra; age++)
    *anderson->extra += weights[age] * (anderson->extra_outcomes[age] - anderson->extra_outcomes[0]);
  /* The outcome of an earlier cycle is this one's, less every advance since. */
  double share = 0;
  for (int age = MIXING_DEPTH - 1; age >= 0; age--)
    args->share[age] = share += age + 1 < count ? weights[age + 1] : 0;
  (flow->last_odd ? flow->run->mix_after_odd : flow->run->mix_after_even)(backend, args,
                                                                          flow->lattice->nodes);

  rotate(args->residuals);
  rotate(args->advances);
  if (anderson->remembered < MIXING_DEPTH) anderson->remembered++;
  return sqrt(products[0][0]);
}
