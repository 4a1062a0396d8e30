#include "src/study/capacity.h"

#include <stdio.h>

#include "src/base/machine.h"

/* Of the free memory, in advice on what would fit. */
#define USABLE_SHARE 0.9

/* The side of a crop that is `share` of the sample, in the voxels that --crop counts. */
static double crop_side(const Sample *sample, double share) {
  const Box *crop = &sample->scan.crop;
  double voxels = share;
  for (int axis = 0; axis < sample_axes(sample); axis++)
    voxels *= crop->end[axis] > 0 ? (double)(crop->end[axis] - crop->begin[axis])
                                  : (double)sample->size[axis] / sample->refine;
  return floor(pow(voxels, 1.0 / sample_axes(sample)));
}

static Status refuse(const char *task, const char *memory, double bytes, double free_bytes,
                     const Sample *sample, const char *other_way, Error *err) {
  return error_set(
      err, STATUS_MACHINE,
      "%s needs %.3g GB of %s and %.3g GB are free; a --crop of about %.0f voxels a side would fit%s", task,
      bytes / 1e9, memory, free_bytes / 1e9, crop_side(sample, USABLE_SHARE * free_bytes / bytes), other_way);
}

static Status check_own(Backend *backend, Demand demand, Error *err) {
  const bool gpu = backend->kind == BACKEND_CUDA;
  const double device = backend_free_bytes(backend),
               host = machine_free_bytes() / team_local_size(backend->team);
  TRY(backend_status(backend, err));
  if (demand.solver_bytes > device) {
    char other_ways[128] = "";
    if (gpu)
      snprintf(
          other_ways, sizeof other_ways, ", and so would the whole under mpirun on %.0f such GPUs%s",
          ceil(team_size(backend->team) * demand.solver_bytes / (USABLE_SHARE * device * backend->sharers)),
          demand.solver_bytes < host ? ", or with --backend cpu" : "");
    return refuse(team_size(backend->team) > 1 ? "each rank" : "solving", gpu ? "GPU memory" : "memory",
                  demand.solver_bytes, device, demand.sample, other_ways, err);
  }
  const double output = demand.field_bytes + fmax(demand.output_bytes, gpu ? 0 : demand.solver_bytes);
  if (output > host)
    return refuse("keeping the flow field", "memory", output, host, demand.sample,
                  ", and so would the whole without the field that --out, --extrapolate or the library keeps",
                  err);
  return STATUS_OK;
}

Status capacity_check(Backend *backend, Demand demand, Error *err) {
  return team_agree(backend->team, check_own(backend, demand, err), err);
}
