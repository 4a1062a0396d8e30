#include "src/solver/accelerator.h"

enum { GROWTH_LIMIT = 30 /* of the residual over its first value */ };

void accelerator_release(Accelerator *accelerator) {
  anderson_release(&accelerator->anderson);
  coarse_release(&accelerator->coarse);
}

void accelerator_tune(Accelerator *accelerator, Tuning tuning) {
  accelerator->tuning = tuning;
  accelerator->first_residual = accelerator->low_residual = accelerator->low_error = INFINITY;
  accelerator->idle_cycles = 0;
}

/* Density is three times pressure, here and below. */
void *accelerator_seed(Accelerator *accelerator) {
  const Layout layout = accelerator->anderson.layout;
  MixArgs *args = &accelerator->anderson.args;
  args->pressure = accelerator->coarse.darcy.pressure;
  args->gain = accelerator->tuning.accelerated ? 3 : 0;
  layout_kernels(layout)->mix_seed(layout_backend(layout), args, layout.lattice->nodes);
  return args->start;
}

void *accelerator_correct(Accelerator *a, const void *reached, double viscosity, double error) {
  MixArgs *args = &a->anderson.args;
  darcy_solve(&a->coarse.darcy, a->tuning.network_tolerance);
  args->reached = reached;
  args->pressure = a->coarse.darcy.pressure;
  args->gain = 3 * viscosity * a->tuning.gain;
  args->momentum_weight = a->tuning.momentum_weight;
  a->residual = anderson_mix(&a->anderson);
  if (isinf(a->first_residual)) a->first_residual = a->residual;
  a->idle_cycles++;
  if (a->residual < a->low_residual / 2) a->low_residual = a->residual, a->idle_cycles = 0;
  if (error < a->low_error / 2) a->low_error = error, a->idle_cycles = 0;
  return args->start;
}

bool accelerator_is_harmful(const Accelerator *a) {
  return !isfinite(a->residual) || a->residual > GROWTH_LIMIT * a->first_residual;
}

bool accelerator_back_off(Accelerator *a) {
  const bool worse = accelerator_is_harmful(a) || a->residual > a->first_residual;
  anderson_forget(&a->anderson);
  accelerator_tune(a, worse ? tuning_gentler(a->tuning) : tuning_patient(a->tuning));
  return worse;
}
