#include "src/study/bench.h"

#include <stdlib.h>

#include "base/machine.h"
#include "src/solver/creeping.h"

#include "base/order.h"
#include "src/lattice/build.h"
#include "src/lattice/walls.h"
#include "src/study/capacity.h"

enum { TIMINGS = 7, COPY_BYTES = 1 << 29 /* well beyond any cache */ };
#define TIMING_SECONDS 0.1

/* The median time of one call of `work`. Calls are repeated until they take long enough to time, which also
 * warms the machine up. */
static Status time_work(Backend *backend, void (*work)(void *), void *context, double *seconds, Error *err) {
  double timings[TIMINGS];
  int64_t repeats = 1;
  for (int taken = -1; taken < TIMINGS;) {
    double clock = machine_seconds();
    for (int64_t i = 0; i < repeats; i++) work(context);
    TRY(backend_status(backend, err));
    const double lap = comm_max(backend->comm, machine_lap(&clock));
    if (taken < 0 && lap < TIMING_SECONDS) repeats *= 2;
    else if (taken++ >= 0) timings[taken - 1] = lap / (double)repeats;
  }
  qsort(timings, TIMINGS, sizeof *timings, order_doubles);
  *seconds = timings[TIMINGS / 2];
  return STATUS_OK;
}

typedef struct {
  Backend *backend;
  void *from, *to;
  size_t bytes;
} Copy;

static void copy_once(void *context) {
  const Copy *copy = context;
  backend_copy(copy->backend, copy->to, copy->from, copy->bytes);
}

static Status time_copy(Backend *backend, Bench *bench, Error *err) {
  Pool pool = {backend, NULL};
  const int64_t bytes = COPY_BYTES / backend->sharers;
  Copy copy = {backend, pool_take(&pool, bytes, 1), pool_take(&pool, bytes, 1), (size_t)bytes};
  backend_clear(backend, copy.from, copy.bytes);
  backend_clear(backend, copy.to, copy.bytes);
  double seconds = 1;
  const Status status = time_work(backend, copy_once, &copy, &seconds, err);
  if (status == STATUS_OK) bench->copy_gb_s = 2 * comm_sum(backend->comm, (double)bytes) / seconds / 1e9;
  pool_release(&pool);
  return status;
}

static void flow_step_twice(void *flow) {
  flow_step(flow, false);
  flow_step(flow, false);
}

static Status time_flow(Layout layout, Collision collision, Bench *bench, double *seconds, Error *err) {
  const Lattice *lattice = layout.lattice;
  const size_t width = precision_bytes(layout.precision);
  Flow flow;
  bench->halo_bytes = (int64_t)width * (lattice->halo_counts[0] + lattice->halo_counts[1]);
  bench->bytes_per_update = step_bytes(lattice_dimensions(lattice), width) + sizeof *flow.sponge;
  Status status = flow_build(lattice, layout.precision, &flow, err);
  if (status == STATUS_OK) {
    flow_set_fluid(&flow, 0.1, 1e-7);
    flow_set_collision(&flow, (CollisionModel){collision, 0.1, 8});
    flow_start(&flow, flow.moments);
    status = time_work(lattice->pool.backend, flow_step_twice, &flow, seconds, err);
  }
  flow_release(&flow);
  return status;
}

static void stokes_step_twice(void *stokes) {
  stokes_advance(stokes);
  stokes_advance(stokes);
}

static Status time_stokes(Layout layout, Bench *bench, double *seconds, Error *err) {
  Stokes stokes;
  Status status = stokes_build(layout, &stokes, err);
  bench->halo_bytes = stokes_halo_bytes(&stokes);
  bench->bytes_per_update =
      stokes_step_bytes(lattice_dimensions(layout.lattice), precision_bytes(layout.precision));
  stokes_set_viscosity(&stokes, 1);
  if (status == STATUS_OK)
    status = time_work(layout_backend(layout), stokes_step_twice, &stokes, seconds, err);
  stokes_release(&stokes);
  return status;
}

static Status time_steps(Layout layout, Collision collision, Bench *bench, Error *err) {
  const Lattice *lattice = layout.lattice;
  double seconds = 1;
  TRY(collision == COLLISION_AUTO ? time_stokes(layout, bench, &seconds, err)
                                  : time_flow(layout, collision, bench, &seconds, err));
  bench->mflups = 2 * (double)lattice->whole_nodes / seconds / 1e6;
  bench->rank_nodes = (int64_t)comm_max(lattice->slab.comm, (double)lattice->nodes);
  bench->halo_bytes = (int64_t)comm_max(lattice->slab.comm, (double)bench->halo_bytes);
  return STATUS_OK;
}

Status bench_measure(Backend *backend, const Sample *sample, Faces faces, Precision precision,
                     Collision collision, Bench *bench, Error *err) {
  TRY(sample_check_axis(sample, faces.axis, err));
  Mask *fluid = NULL;
  TRY(walls_find_fluid(&sample->medium, faces, &fluid, err));
  *bench = (Bench){.nodes = mask_whole_count(fluid)};
  const Storage storage = collision == COLLISION_AUTO ? STORAGE_MOMENTS : STORAGE_POPULATIONS;
  const double voxels = (double)mask_voxels(fluid);
  const bool inertial = storage == STORAGE_POPULATIONS;
  const double bytes = (inertial ? capacity_inertial_bytes : capacity_solver_bytes)(
      sample, (double)mask_count(fluid), voxels, precision);
  Status status = capacity_check(backend, (MemoryDemand){sample, bytes, .has_inertia = inertial}, err);
  if (bench->nodes == 0)
    status = error_set(
        err, STATUS_INPUT,
        "no path of pores crosses the sample along %c, so there is nothing to time; try another --axis",
        "xyz"[faces.axis]);
  Lattice *lattice = NULL;
  if (status == STATUS_OK)
    status = lattice_create(backend, medium_with(&sample->medium, fluid), faces, storage, &lattice, err);
  if (status == STATUS_OK) status = time_steps((Layout){lattice, precision}, collision, bench, err);
  lattice_destroy(lattice);
  mask_destroy(fluid);
  return status == STATUS_OK ? time_copy(backend, bench, err) : status;
}
