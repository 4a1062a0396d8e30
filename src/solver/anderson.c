#include "src/solver/anderson.h"

#include "base/linear.h"

enum { CYCLES = MIXING_DEPTH + 1 };

/* A prime, so that the sample keeps no step with a regular geometry. A small lattice is taken whole. */
static int sample_step(double nodes, int depth) {
  return depth == MIXING_SHALLOW && nodes > 20000 ? 7 : 1;
}

Status anderson_build(Layout layout, int depth, const uint32_t *piece_of, Anderson *anderson, Error *err) {
  *anderson = (Anderson){{layout_backend(layout), NULL}, layout, .depth = depth};
  MixArgs *args = &anderson->args;
  *args =
      (MixArgs){layout.lattice->stride, .start = moments_take(layout, &anderson->pool), .piece_of = piece_of};
  /* The sample is the same however the ranks have cut the volume. */
  const Lattice *lattice = layout.lattice;
  const int64_t step = args->sample_step = sample_step((double)lattice->whole_nodes, depth);
  args->sample_first = (step - comm_exscan(lattice->slab.comm, lattice->nodes) % step) % step;
  args->sample_count = (lattice->nodes - args->sample_first + step - 1) / step;
  for (int age = 0; age < depth; age++) {
    args->residuals[age] = pool_take(&anderson->pool, MOMENT_COUNT * args->sample_count, sizeof(Bfloat16));
    args->advances[age] = pool_take(&anderson->pool, MOMENT_COUNT * args->stride, sizeof(Bfloat16));
  }
  anderson_forget(anderson);
  return backend_status(anderson->pool.backend, err);
}

double anderson_bytes(double nodes, int depth, Precision precision) {
  return nodes * MOMENT_COUNT *
         ((double)precision_bytes(precision) +
          (1 + 1.0 / sample_step(nodes, depth)) * depth * sizeof(Bfloat16));
}

void anderson_release(Anderson *anderson) {
  pool_release(&anderson->pool);
}

void anderson_forget(Anderson *anderson) {
  const MixArgs *args = &anderson->args;
  const size_t bytes = MOMENT_COUNT * sizeof(Bfloat16);
  for (int age = 0; age < anderson->depth; age++) {
    backend_clear(anderson->pool.backend, args->residuals[age], (size_t)args->sample_count * bytes);
    backend_clear(anderson->pool.backend, args->advances[age], (size_t)args->stride * bytes);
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
static void rotate(Bfloat16 **arrays, int depth) {
  Bfloat16 *newest = arrays[depth - 1];
  memmove(arrays + 1, arrays, (size_t)(depth - 1) * sizeof *arrays);
  arrays[0] = newest;
}

static void remember(double history[CYCLES], double newest) {
  memmove(history + 1, history, (CYCLES - 1) * sizeof *history);
  history[0] = newest;
}

double anderson_mix(Anderson *anderson) {
  const Kernels *run = layout_kernels(anderson->layout);
  const int64_t nodes = anderson->layout.lattice->nodes;
  const bool deep = anderson->depth == MIXING_DEPTH;
  Backend *backend = anderson->pool.backend;
  MixArgs *args = &anderson->args;
  double(*products)[CYCLES] = anderson->products;
  for (int i = CYCLES - 1; i > 0; i--)
    for (int j = CYCLES - 1; j > 0; j--) products[i][j] = products[i - 1][j - 1];
  (deep ? run->mix_compare_deep : run->mix_compare_shallow)(backend, args, args->sample_count, products[0]);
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
  (deep ? run->mix_apply_deep : run->mix_apply_shallow)(backend, args, nodes);

  rotate(args->residuals, anderson->depth);
  rotate(args->advances, anderson->depth);
  if (anderson->remembered < anderson->depth) anderson->remembered++;
  return sqrt(products[0][0]);
}
