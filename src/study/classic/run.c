#include "src/study/classic/run.h"

#include <stdlib.h>

#include "base/machine.h"
#include "src/solver/serialise.h"

enum { STEPS_BETWEEN_LOOKS = 32 };

/* The mean energy of these flows is about 1 at most. */
#define DIVERGED_ENERGY 100.0

static double steps_in_unit_time(const Domain *domain) {
  return problem_time(domain->problem, &domain->conditions);
}

static void add_row(TransientRun *run, double time, const Gauges *gauges) {
  const Domain *domain = &run->domain;
  TimeSeries *time_series = &run->time_series;
  double sums[DIAGNOSTIC_COUNT];
  flow_diagnose(domain->flow, domain->mean, NULL, sums);
  const double u = domain->speed, scale = 1 / (u * u * (double)run_whole_nodes(run)),
               force = u * u * domain->length / 2;
  const double row[COLUMN_COUNT] = {
      [COLUMN_TIME] = time,
      [COLUMN_ENERGY] = scale * sums[DIAGNOSTIC_ENERGY],
      [COLUMN_ENSTROPHY] = scale * sums[DIAGNOSTIC_ENSTROPHY] * domain->length * domain->length,
      [COLUMN_DRAG] = gauges->of[GAUGE_FORCE] / force,
      [COLUMN_LIFT] = gauges->of[GAUGE_FORCE + 1] / force,
      [COLUMN_INFLOW] = gauges->of[GAUGE_INFLOW] / u,
      [COLUMN_OUTFLOW] = gauges->of[GAUGE_OUTFLOW] / u};
  if (!(row[COLUMN_ENERGY] < DIVERGED_ENERGY)) {
    run->stop = STOP_DIVERGED;
    return;
  }
  for (int column = 0; column < COLUMN_COUNT; column++)
    time_series->columns[column][time_series->rows] = row[column];
  time_series->rows++;
  /* A new row changes the slope at the two before it. */
  for (int i = time_series->rows > 3 ? time_series->rows - 2 : 0; i < time_series->rows; i++)
    time_series->columns[COLUMN_DISSIPATION][i] =
        -sampled_curve_slope(time_series_curve(time_series, COLUMN_ENERGY), i);
}

Status run_create(Backend *backend, const Problem *problem, const Conditions *conditions, Precision precision,
                  TransientRun **out, Error *err) {
  *out = NULL;
  TransientRun *run = calloc(1, sizeof *run);
  if (!run) return error_memory(err, "the run");
  const Status status = domain_build(backend, problem, conditions, precision, &run->domain, err);
  if (status != STATUS_OK) {
    run_destroy(run);
    return status;
  }
  /* A row is the mean of two steps, so it stands half a step before the second. */
  const double unit = steps_in_unit_time(&run->domain), steps = conditions->duration * unit + 0.5;
  run->last_step = (int64_t)fmax(ceil(steps), 2);
  run->row_steps = (int64_t)fmax(round(fmin(conditions->interval, conditions->duration) * unit), 2);
  if (run->last_step / run->row_steps >= TIME_SERIES_LIMIT) run->row_steps++;
  run->stop = STOP_STEP_LIMIT;
  Gauges none;
  for (int i = 0; i < GAUGE_COUNT; i++) none.of[i] = NAN;
  add_row(run, 0, &none);
  *out = run;
  return STATUS_OK;
}

void run_destroy(TransientRun *run) {
  if (!run) return;
  domain_release(&run->domain);
  free(run->values);
  free(run->vortices);
  free(run);
}

/* The last row takes in what is left over, since a slope across a few steps would be all noise. */
static int64_t next_row_step(const TransientRun *run) {
  const int64_t next = run->time_series.rows * run->row_steps;
  return next + run->row_steps > run->last_step ? run->last_step : next;
}

Status run_advance(TransientRun *run, const Monitor *monitor, Error *err) {
  double clock = machine_seconds();
  TimeSeries *time_series = &run->time_series;
  Flow *flow = run->domain.flow;
  const int64_t target = next_row_step(run);
  for (int64_t taken = 0; !run_is_over(run); taken++, time_series->steps++) {
    /* Twice running, since only one of two steps leaves a flow that can be saved. */
    if (taken % STEPS_BETWEEN_LOOKS < 2 && monitor_pause(monitor, !flow->last_odd))
      run->stop = STOP_INTERRUPTED;
    if (run_is_over(run) || time_series->steps + 2 == target) break;
    flow_step(flow, false);
  }
  if (!run_is_over(run)) {
    const Gauges gauges = domain_sample(&run->domain);
    time_series->steps += 2;
    if (target == run->last_step) run->stop = STOP_CONVERGED;
    add_row(run, ((double)target - 0.5) / steps_in_unit_time(&run->domain), &gauges);
  }
  progress_report(monitor_work(monitor, run->domain.problem->title),
                  (double)time_series->steps / (double)run->last_step);
  time_series->seconds += machine_lap(&clock);
  return backend_status(flow->pool.backend, err);
}

void serialise_run(const Archive *archive, void *context) {
  TransientRun *run = context;
  TimeSeries *time_series = &run->time_series;
  ARCHIVE_INDEX(archive, "stop", run->stop, STOP_INTERRUPTED);
  if (run_is_over(run)) serialise_moments(archive, "mean", flow_layout(run->domain.flow), run->domain.mean);
  else serialise_flow(archive, run->domain.flow);
  ARCHIVE(archive, "steps", time_series->steps);
  ARCHIVE(archive, "seconds", time_series->seconds);
  ARCHIVE_INDEX(archive, "rows", time_series->rows, TIME_SERIES_LIMIT);
  for (int column = 0; column < run_columns(run); column++) {
    const Archive place = archive_within(archive, "column_%d", column);
    archive_doubles(&place, "rows", time_series->columns[column], time_series->rows);
  }
  ARCHIVE_INDEX(archive, "frames", time_series->frames, TIME_SERIES_LIMIT);
  archive_doubles(archive, "frame_times", time_series->frame_times, time_series->frames);
  archive_doubles(archive, "frame_slabs", time_series->frame_slabs, time_series->frames);
}

Status run_fetch(TransientRun *run, Error *err) {
  const Domain *domain = &run->domain;
  const Flow *flow = domain->flow;
  const int64_t nodes = run_nodes(run);
  if (!run->values) run->values = malloc(MOMENT_COUNT * (size_t)nodes * sizeof *run->values);
  if (!run->vortices) run->vortices = malloc(MOMENT_COUNT * (size_t)nodes * sizeof *run->vortices);
  if (!run->values || !run->vortices) return error_memory(err, "the flow field");
  /* Between rows nothing needs the recorded moments, so their arrays serve for the vorticity. */
  double sums[DIAGNOSTIC_COUNT];
  flow_diagnose(flow, domain->mean, flow->moments, sums);
  const double unit = steps_in_unit_time(domain), density = domain_density(domain);
  TRY(moments_fetch(flow_layout(flow), flow->moments, unit * unit, unit, run->vortices, err));
  TRY(moments_fetch(flow_layout(flow), domain->mean, 1 / density, 1 / domain->speed, run->values, err));
  if (domain->conditions.equilibrium != EQUILIBRIUM_COMPRESSIBLE) return STATUS_OK;
#pragma omp parallel for
  for (int64_t n = 0; n < nodes; n++)
    for (int k = 1; k < MOMENT_COUNT; k++)
      run->values[k * nodes + n] /= (float)(1 + density * run->values[n]);
  return STATUS_OK;
}

Field run_field(const TransientRun *run) {
  const Domain *domain = &run->domain;
  return (Field){.pore = domain->fluid,
                 .fluid = domain->fluid,
                 .values = run->values,
                 .vortices = run->vortices,
                 .nodes = run_nodes(run),
                 .faces = domain->flow->lattice->faces,
                 .voxel_m = 1 / domain->length,
                 .pressure_pa = 1,
                 .velocity_m_s = 1};
}
