/* The lid-driven square or cube. */
#include "src/study/classic/metrics.h"

/* The share of voxel i, of `count`, in a value at the middle of the box. */
static double middle_weight(int64_t i, int64_t count) {
  return fmax(1 - fabs((double)i + 0.5 - (double)count / 2), 0);
}

/* Component 0 or 1 of the velocity, on the line through the centre along the other of the two axes. */
static SampledCurve read_line(const TransientRun *run, int component, CentreLine *line) {
  const Domain *domain = &run->domain;
  const int64_t *size = domain->fluid->size, side = size[0];
  const float *values = run->values + (component + 1) * run_nodes(run);
  for (int64_t z = 0; z < size[2]; z++)
    for (int64_t across = (side - 1) / 2; across <= side / 2; across++) {
      const double weight = middle_weight(domain->fluid->slab.first + z, domain->fluid->slab.slices) *
                            middle_weight(across, side);
      for (int64_t i = 0; i < side; i++)
        line->velocity[i + 1] +=
            weight * values[side * side * z + (component == 0 ? side * i + across : side * across + i)];
    }
  comm_reduce(run_comm(run), REDUCE_SUM, line->velocity + 1, side);
  for (int64_t i = 0; i < side; i++) line->at[i + 1] = ((double)i + 0.5) / domain->length;
  line->at[side + 1] = 1;
  line->velocity[side + 1] = component == 0 ? 1 : 0;
  line->count = (int)side + 2;
  return (SampledCurve){line->at, line->velocity, line->count};
}

static void conclude(const TransientRun *run, Metrics *metrics) {
  const SampledCurve u = read_line(run, 0, &metrics->lines[0]), v = read_line(run, 1, &metrics->lines[1]);
  metrics_add(metrics, "u_min", "Least u at x = 0.5", sampled_curve_lowest(u).value);
  metrics_add(metrics, "v_max", "Most v at y = 0.5", sampled_curve_highest(v).value);
  metrics_add(metrics, "v_min", "Least v there", sampled_curve_lowest(v).value);
}

const Problem LID_DRIVEN_CAVITY = {"cavity",
                                   "Lid-driven cavity",
                                   {.dimensions = 2,
                                    .resolution = 128,
                                    .reynolds = 100,
                                    .mach = 0.15,
                                    .duration = 30,
                                    .interval = 0.5,
                                    .collision = COLLISION_TRT,
                                    .equilibrium = EQUILIBRIUM_INCOMPRESSIBLE},
                                   .stable_up_to = 16,
                                   .span = 1,
                                   .box = {1, 1},
                                   .boundaries = BOUNDARIES_LID,
                                   .conclude = conclude};
