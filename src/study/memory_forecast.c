#include "src/study/memory_forecast.h"

#include "base/machine.h"
#include "geometry/labels.h"
#include "src/lattice/field.h"
#include "src/study/capacity.h"

/* A sample with fewer voxels is made about as quickly as it is foreseen. */
#define FEW_VOXELS 2e7

/* The share of an estimate that the sample itself is sure to reach. */
#define SURE_NODES 0.5
#define SURE_RUNS 0.75

/* The scale that the sample will have once it is refined and given its depth. */
static Sample outline(const SampleOptions *options, const Preview *preview) {
  Sample sample = {.refine = options->refine, .depth = options->depth};
  for (int axis = 0; axis < 3; axis++)
    sample.size[axis] = preview->size[axis] * (options->walls == WALLS_VOXEL ? options->refine : 1);
  const double slices = round(options->depth_m / options->scan.voxel_m[0] * options->refine);
  if (sample.depth != DEPTH_NONE)
    sample.size[2] =
        sample.depth == DEPTH_WALLED && slices >= 1 && slices <= SIDE_LIMIT ? (int64_t)slices : 1;
  return sample;
}

static double voxels_of(const Sample *sample) {
  return (double)sample->size[0] * (double)sample->size[1] * (double)sample->size[2];
}

static bool finds_clusters(const SampleOptions *options) {
  return options->use->purpose >= PURPOSE_CLUSTERS;
}

/* The mask and, to find its clusters, its runs and a second mask. */
static double host_bytes(const SampleOptions *options, const Sample *sample, double runs) {
  const double split = options->walls == WALLS_VOXEL ? options->refine : 1;
  const double clusters = 1.0 / 8 + runs / split * (sizeof(Run) + 1);
  return voxels_of(sample) / comm_size(options->scan.comm) *
         (1.0 / 8 + (finds_clusters(options) ? clusters : 0));
}

static MemoryDemand demand_of(const SampleOptions *options, const Sample *sample, double porosity) {
  const double voxels = voxels_of(sample) / comm_size(options->scan.comm);
  const bool inertial = options->use->purpose == PURPOSE_DUCT;
  return (MemoryDemand){sample, .solver_bytes = (inertial ? capacity_inertial_bytes : capacity_solver_bytes)(
                                    sample, porosity * voxels, voxels, options->use->precision)};
}

/* A duct's buffers are not known yet, so with them no crop can be promised to fit. The advice
 * otherwise leaves room for the field. */
static Status refuse(const SampleOptions *options, const Sample *sample, PoreEstimate pores, Backend *backend,
                     Error *err) {
  if (options->use->purpose == PURPOSE_DUCT)
    return error_set(
        err, STATUS_MACHINE, "solving needs more than the %.3g GB of %s that are free; use fewer voxels",
        backend_free_bytes(backend) / 1e9, backend->kind == BACKEND_CUDA ? "GPU memory" : "memory");
  MemoryDemand demand = demand_of(options, sample, pores.porosity);
  demand.field_bytes = field_bytes(pores.porosity * voxels_of(sample) / comm_size(backend->comm));
  return capacity_check(backend, demand, err);
}

/* `backend` is NULL if nothing is solved. */
static Status check(const SampleOptions *options, const Preview *preview, const Sample *sample,
                    Backend *backend, Error *err) {
  Comm *comm = options->scan.comm;
  const double host = machine_free_bytes(), device = backend ? backend_free_bytes(backend) : INFINITY;
  if (backend) TRY(backend_status(backend, err));
  const bool in_doubt =
      host_bytes(options, sample, 0.5) > host || demand_of(options, sample, SURE_NODES).solver_bytes > device;
  PoreEstimate pores = {0, 0, 0};
  if (in_doubt && finds_clusters(options))
    TRY(preview->estimate(preview->source, options->use->faces, &pores, err));
  const bool unsolvable =
      pores.connected > 0 && demand_of(options, sample, SURE_NODES * pores.connected).solver_bytes > device;
  if (backend && comm_max(comm, unsolvable) > 0) TRY(refuse(options, sample, pores, backend, err));
  return machine_require(
      host_bytes(options, sample, SURE_RUNS * pores.runs),
      finds_clusters(options) ? "the sample, with its pore clusters," : "the sample, at one bit a voxel,",
      "use fewer voxels", err);
}

Status memory_forecast_check(const void *sample_options, const Preview *preview, Error *err) {
  const SampleOptions *options = sample_options;
  const Sample sample = outline(options, preview);
  if (!options->use || voxels_of(&sample) < FEW_VOXELS) return STATUS_OK;
  Backend *backend = NULL;
  if (options->use->purpose >= PURPOSE_FLOW)
    TRY(backend_create(options->use->backend, options->scan.comm, &backend, err));
  const Status status = check(options, preview, &sample, backend, err);
  backend_destroy(backend);
  return status;
}
