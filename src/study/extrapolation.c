#include "src/study/extrapolation.h"

#include "base/machine.h"
#include "src/study/capacity.h"

/* Where k is more than twice its limit, the error does not yet follow a power of the voxel size. */
#define ROUGH_ERROR 1.0

Status extrapolation_check(Backend *backend, const Sample *sample, const Permeability *first, Error *err) {
  const double nodes = (double)first->nodes / comm_size(backend->comm),
               voxels = (double)mask_voxels(sample->medium.pore),
               growth = sample->depth == DEPTH_INFINITE ? 4 : 8;
  const double bytes = growth * capacity_solver_bytes(sample, nodes, voxels, first->solve.precision) +
                       MOMENT_COUNT * sizeof(float) * nodes;
  const Status status = capacity_check(backend, (MemoryDemand){sample, .solver_bytes = bytes}, err);
  return status == STATUS_OK ? status : error_set(err, status, "with --extrapolate, %s", err->message);
}

Status extrapolation_split(const Sample *sample, Sample *fine, Error *err) {
  *fine = (Sample){sample->source, .inside = sample->inside, .porosity = sample->porosity,
                   .refine = 2 * sample->refine, .depth = sample->depth};
  TRY(medium_refine(&sample->medium, 2, &fine->medium, err));
  if (sample->depth == DEPTH_INFINITE) TRY(medium_extrude(&fine->medium, 1, &fine->medium, err));
  for (int axis = 0; axis < 3; axis++) fine->size[axis] = mask_whole_side(fine->medium.pore, axis);
  return STATUS_OK;
}

static double expected_ratio(GridEstimate grid) {
  return isfinite(grid.error) ? (1 + grid.error / (1 << grid.order)) / (1 + grid.error) : 1;
}

static void extrapolate(int axis, const Permeability *first, const Permeability *second,
                        Extrapolation *result, Messages *messages) {
  const double coarse = first->permeability_m2, fine = second->permeability_m2;
  const int order = second->solve.grid.order;
  *result = (Extrapolation){second->solve.stop, second->solve.steps, order, fine, NAN, 0};
  if (!stop_is_answer(result->stop)) return;
  const double limit = fine + (fine - coarse) / ((1 << order) - 1);
  if (limit > 0) result->limit_m2 = limit;
  if (coarse > (1 + ROUGH_ERROR) * limit)
    messages_add(messages, MESSAGE_EXTRAPOLATION_ROUGH, "xyz"[axis], 100 * (fine / coarse - 1),
                 limit > 0 ? "the extrapolated value is rough" : "it cannot be extrapolated");
}

Status extrapolation_measure(Backend *backend, const Sample *fine, PermeabilityRequest request,
                             const Permeability *first, const Monitor *monitor, Extrapolation *result,
                             Messages *messages, Error *err) {
  double clock = machine_seconds();
  const Guess guess = {first->field.fluid, first->field.values, expected_ratio(first->solve.grid)};
  request.keeps_field = request.diffuses = request.solver.skips_grid_error = false;
  request.solver.guess = guess.field ? &guess : NULL;
  Permeability second;
  const Status status = permeability_measure(backend, fine, &request, monitor, &second, NULL, err);
  if (status == STATUS_OK) extrapolate(request.faces.axis, first, &second, result, messages);
  permeability_release(&second);
  result->seconds = machine_lap(&clock);
  return status;
}
