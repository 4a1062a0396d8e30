#include "src/study/capacity.h"

#include <stdio.h>

#include "src/base/machine.h"

/* Of the free memory, in advice on what would fit. */
#define USABLE_SHARE 0.9

static Status refuse(const char *task, const char *memory, double bytes, double free_bytes, double voxels,
                     const char *other_way, Error *err) {
  return error_set(
      err, STATUS_MACHINE,
      "%s needs %.3g GB of %s and %.3g GB are free; a --crop of about %.0f voxels a side would fit%s", task,
      bytes / 1e9, memory, free_bytes / 1e9, floor(cbrt(USABLE_SHARE * voxels * free_bytes / bytes)),
      other_way);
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
    return refuse("solving", gpu ? "GPU memory" : "memory", demand.solver_bytes, device, demand.voxels,
                  other_ways, err);
  }
  const double output = demand.field_bytes + fmax(demand.output_bytes, gpu ? 0 : demand.solver_bytes);
  if (output > host)
    return refuse("keeping the flow field", "memory", output, host, demand.voxels,
                  ", and so would the whole without the field that --out, --extrapolate or the library keeps",
                  err);
  return STATUS_OK;
}

Status capacity_check(Backend *backend, Demand demand, Error *err) {
  demand.voxels = team_sum(backend->team, demand.voxels);
  return team_agree(backend->team, check_own(backend, demand, err), err);
}
