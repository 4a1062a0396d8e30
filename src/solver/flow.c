#include "src/solver/flow.h"

#include <stdlib.h>

Status flow_build(const Lattice *lattice, Precision precision, Flow *flow, Error *err) {
  Backend *backend = lattice->pool.backend;
  *flow = (Flow){.pool = {backend, NULL},
                 .lattice = lattice,
                 .precision = precision,
                 .run = backend->kernels[precision]};
  flow->populations = (Populations){
      lattice->table, pool_take(&flow->pool, Q * lattice->table.stride, precision_bytes(precision))};
  flow->moments = flow_take_moments(flow, &flow->pool);
  const int *size = lattice->grid.size, axis = lattice->faces.axis;
  flow->plane_scratch =
      pool_take(&flow->pool, (int64_t)size[axis] * (plane_sheets(&lattice->grid, axis) + 1), sizeof(double));
  return backend_status(backend, err);
}

void flow_release(Flow *flow) {
  pool_release(&flow->pool);
}

void flow_set_fluid(Flow *flow, double viscosity, double force) {
  flow->relaxation = (Relaxation){.even_rate = 1 / (3 * viscosity + 0.5),
                                  .odd_rate = 1 / (MAGIC_LAMBDA / (3 * viscosity) + 0.5)};
  flow->relaxation.force[flow->lattice->faces.axis] = force;
}

void *flow_take_moments(const Flow *flow, Pool *pool) {
  const int64_t count = MOMENT_COUNT * flow->lattice->table.stride;
  void *moments = pool_take(pool, count, precision_bytes(flow->precision));
  backend_clear(pool->backend, moments, (size_t)count * precision_bytes(flow->precision));
  return moments;
}

void flow_start(Flow *flow, void *moments) {
  flow->run->step_start(flow->pool.backend, &(StepArgs){flow->populations, flow->relaxation, moments},
                        flow->lattice->nodes);
  flow->last_odd = false;
}

void flow_step(Flow *flow, bool record) {
  Backend *backend = flow->pool.backend;
  const Lattice *lattice = flow->lattice;
  const Kernels *run = flow->run;
  run->boundary_swap(backend, &(SwapArgs){flow->populations.values, lattice->swaps}, lattice->swap_count);
  flow->last_odd = !flow->last_odd;
  const StepArgs args = {flow->populations, flow->relaxation, flow->moments};
  if (flow->last_odd) (record ? run->step_odd_recording : run->step_odd)(backend, &args, lattice->nodes);
  else (record ? run->step_even_recording : run->step_even)(backend, &args, lattice->nodes);
  flow->steps++;
}

void flow_totals(const Flow *flow, double totals[TOTAL_COUNT]) {
  const Lattice *lattice = flow->lattice;
  flow->run->measure_totals(flow->pool.backend,
                            &(TotalsArgs){flow->moments, lattice->table.stride, lattice->faces.axis},
                            lattice->nodes, totals);
}

void flow_blend(const Flow *flow, void *sum, double keep, double weight) {
  const BlendArgs args = {sum, flow->moments, flow->lattice->table.stride, keep, weight};
  flow->run->measure_blend(flow->pool.backend, &args, flow->lattice->nodes);
}

void flow_plane_sums(const Flow *flow, const void *moments, int component, double *planes) {
  const Lattice *lattice = flow->lattice;
  const int axis = lattice->faces.axis;
  const int64_t count = lattice->grid.size[axis], lines = count * plane_sheets(&lattice->grid, axis);
  const size_t offset = (size_t)(component * lattice->table.stride) * precision_bytes(flow->precision);
  Backend *backend = flow->pool.backend;
  const PlaneArgs args = {lattice->grid, axis, (const char *)moments + offset, flow->plane_scratch + count,
                          flow->plane_scratch};
  backend_clear(backend, args.lines, (size_t)lines * sizeof *args.lines);
  flow->run->measure_line(backend, &args, plane_line_tasks(&lattice->grid, axis));
  flow->run->measure_plane(backend, &args, count);
  backend_copy(backend, planes, args.planes, (size_t)count * sizeof *planes);
}

Status flow_fetch(const Flow *flow, const void *moments, double density_scale, double momentum_scale,
                  float *field, Error *err) {
  const int64_t nodes = flow->lattice->nodes;
  const size_t width = precision_bytes(flow->precision);
  void *host = calloc((size_t)nodes, width);
  if (!host) return error_memory(err, "the flow field");
  for (int k = 0; k < MOMENT_COUNT; k++) {
    const size_t offset = (size_t)(k * flow->lattice->table.stride) * width;
    backend_copy(flow->pool.backend, host, (const char *)moments + offset, (size_t)nodes * width);
    const double scale = k == 0 ? density_scale : momentum_scale;
#pragma omp parallel for
    for (int64_t n = 0; n < nodes; n++)
      field[k * nodes + n] =
          (float)(scale * (width == sizeof(double) ? ((double *)host)[n] : ((float *)host)[n]));
  }
  free(host);
  return backend_status(flow->pool.backend, err);
}

Status flow_widen(const Flow *flow, const float *field, void *moments, Error *err) {
  const int64_t nodes = flow->lattice->nodes;
  double *host = malloc((size_t)nodes * sizeof *host);
  if (!host) return error_memory(err, "the flow field");
  for (int k = 0; k < MOMENT_COUNT; k++) {
#pragma omp parallel for
    for (int64_t n = 0; n < nodes; n++) host[n] = field[k * nodes + n];
    backend_copy(flow->pool.backend, (double *)moments + k * flow->lattice->table.stride, host,
                 (size_t)nodes * sizeof *host);
  }
  free(host);
  return backend_status(flow->pool.backend, err);
}
