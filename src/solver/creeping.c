/* The problem is linear, so it is solved for a unit body force and scaled afterwards. */
#include "src/solver/creeping.h"
#include "kernels/margin.h"

#include <float.h>
#include <stdlib.h>

#include "src/solver/serialise.h"
#include "src/solver/stopping.h"

/* Single precision does not reliably hold k closer than this on any sample. */
#define SINGLE_TOLERANCE_FLOOR 1e-5

enum {
  STALL_CYCLES = 25, /* in which neither the residual nor the error estimate has halved */
  GROWTH_LIMIT = 30, /* of the residual over its first value */
};

CreepingSettings creeping_defaults(void) {
  return (CreepingSettings){.precision = PRECISION_SINGLE, .tolerance = 1e-3, .max_steps = 100000};
}

Precision creeping_precision(const CreepingSettings *settings) {
  return settings->tolerance < SINGLE_TOLERANCE_FLOOR ? PRECISION_DOUBLE : settings->precision;
}

double creeping_bytes(int dimensions, double nodes, double voxels, Precision precision) {
  const double table = (TABLE_ROWS + 1) * sizeof(uint32_t),
               history = 2.0 * MIXING_DEPTH * MOMENT_COUNT * sizeof(Bfloat16);
  /* The second term is typical of rock. In a plane, a piece of the network has fewer nodes. */
  const double network = sizeof(uint32_t) + (dimensions == 2 ? 16.0 : 8.0);
  const int values = lattice_populations(dimensions) + 2 * MOMENT_COUNT;
  return nodes * ((double)precision_bytes(precision) * values + table + history + network) + voxels / 4;
}

typedef struct {
  const Lattice *lattice;
  const CreepingSettings *settings;
  const Monitor *monitor;
  CreepingResult *result;
  CoarseSolver coarse;
  Tuning tuning;
  Flow flow;
  Anderson anderson;
  double *planes; /* for cycle_smooth */
  Stopping stopping;
  double rounding;                                /* how far single precision may bias k, relatively */
  double first_residual, low_residual, low_error; /* since the tuning last changed */
  int idle_cycles;
} Solve;

static void retune(Solve *s, Tuning tuning) {
  s->tuning = tuning;
  s->first_residual = s->low_residual = s->low_error = INFINITY;
  s->idle_cycles = 0;
}

/* From the moments in anderson.args.start. */
static void start(Solve *s, Tuning tuning) {
  retune(s, tuning);
  s->stopping = (Stopping){0};
  flow_set_fluid(&s->flow, tuning.viscosity, 1);
  flow_start(&s->flow, s->anderson.args.start);
}

/* Under the pressure that the network has just given for the force. */
static void start_at_rest(Solve *s, Tuning tuning) {
  MixArgs *args = &s->anderson.args;
  args->pressure = s->coarse.darcy.pressure;
  args->gain = s->settings->plain ? 0 : 3;
  s->flow.run->mix_seed(s->flow.pool.backend, args, s->lattice->nodes);
  start(s, tuning);
}

/* After start_at_rest, which serves the nodes that the guess does not reach. */
static Status start_from_guess(Solve *s, Error *err) {
  TRY(guess_apply(s->settings->guess, &s->flow, s->anderson.args.start, err));
  start(s, s->tuning);
  return STATUS_OK;
}

static Status allocate(Solve *s, Precision precision, Error *err) {
  anderson_release(&s->anderson);
  flow_release(&s->flow);
  s->result->precision = precision;
  TRY(flow_build(s->lattice, precision, &s->flow, err));
  s->flow.steps = s->result->steps;
  return anderson_build(&s->flow, s->coarse.network.pieces.piece_of, &s->anderson, err);
}

static double plane_imbalance(const double *planes, int count) {
  double low = INFINITY, high = -INFINITY, total = 0;
  for (int i = 0; i < count; i++) {
    const double flow = planes[i] + planes[count + i];
    low = fmin(low, flow);
    high = fmax(high, flow);
    total += flow;
  }
  return total > 0 ? (high - low) * count / total : INFINITY;
}

/* Rounding acts as a residual of one ulp of each moment. Those of density mostly cancel, though less so among
 * few nodes; both shares are fitted to the errors measured on tight samples. */
static double rounding_work(const double totals[TOTAL_COUNT], int64_t nodes) {
  const double uncancelled = fmax(1.0 / 300, 0.3 / sqrt((double)nodes));
  return FLT_EPSILON * (totals[TOTAL_MOMENTUM_SQUARED] + uncancelled * totals[TOTAL_DENSITY_SQUARED]);
}

/* Runs the steps of one cycle and takes its reading. */
static void smooth(Solve *s) {
  const Lattice *lattice = s->lattice;
  const int64_t done = s->result->steps, left = s->settings->max_steps - done;
  const int64_t steps = left < s->tuning.steps + CYCLE_RECORDED_STEPS ? left : s->tuning.steps;
  /* The planes cost a little, and matter only once the rest is about to agree. */
  const Reading *last = &s->stopping.readings[0];
  const bool close = steps == left ||
                     fabs(last->direct - last->variational) < 3 * s->settings->tolerance * last->variational;
  const CycleTotals cycle = cycle_smooth(&s->flow, &s->coarse, (Range){done, done + steps}, s->tuning.span,
                                         close ? s->planes : NULL, s->monitor);
  const double *before = cycle.totals[0], *between = cycle.totals[1], *after = cycle.totals[2];
  const double scale = s->tuning.viscosity / (double)lattice->voxels;
  const double direct = scale * (before[TOTAL_FLOW] + 2 * between[TOTAL_FLOW] + after[TOTAL_FLOW]) / 4;
  /* The sum of j . dj - rho drho / 3, with d half the change over two steps. */
  const double work = (after[TOTAL_MOMENTUM_SQUARED] - before[TOTAL_MOMENTUM_SQUARED]) / 4 -
                      (after[TOTAL_DENSITY_SQUARED] - before[TOTAL_DENSITY_SQUARED]) / 12;
  const double k = direct + scale * work;
  const double imbalance = close ? plane_imbalance(s->planes, lattice_planes(lattice)) : INFINITY;
  stopping_add(&s->stopping, (Reading){direct, k, imbalance});
  s->rounding =
      s->flow.precision == PRECISION_SINGLE ? scale * rounding_work(after, lattice->whole_nodes) / k : 0;
  s->result->steps = s->flow.steps;
  s->result->permeability = k;
  s->result->error = fmax(close ? stopping_error(&s->stopping) : stopping_drift(&s->stopping), s->rounding);
}

/* How many bytes the back end lacks for double precision; negative if that fits. */
static double double_shortfall(const Solve *s) {
  const double nodes = (double)s->lattice->nodes;
  const int dimensions = lattice_dimensions(s->lattice);
  const double more = creeping_bytes(dimensions, nodes, 0, PRECISION_DOUBLE) -
                      creeping_bytes(dimensions, nodes, 0, PRECISION_SINGLE);
  Backend *backend = s->lattice->pool.backend;
  /* On the CPU, the moments wait in the same memory. */
  const double waiting = backend->kind == BACKEND_CPU ? MOMENT_COUNT * sizeof(float) * nodes : 0;
  return comm_max(s->lattice->slab.comm,
                  backend_with_margin(backend->kind, more + waiting) - backend_free_bytes(backend));
}

/* Carries on in double precision, from the moments reached. They wait on the host, so that the back end never
 * holds both precisions. */
static Status promote(Solve *s, Messages *messages, Error *err) {
  if (double_shortfall(s) > 0)
    return error_set(err, STATUS_MACHINE,
                     "this sample needs double precision to reach --tolerance %g, which takes %.3g GB more "
                     "than is free; give a larger --tolerance, or use --crop",
                     s->settings->tolerance, double_shortfall(s) / 1e9);
  messages_add(messages, MESSAGE_DOUBLE_FOR_SAMPLE);
  float *reached = malloc(MOMENT_COUNT * ((size_t)s->lattice->nodes + 1) * sizeof *reached);
  Status status = reached ? flow_fetch(&s->flow, s->flow.moments, 1, 1, reached, err)
                          : error_memory(err, "the switch to double precision");
  if (status == STATUS_OK) status = allocate(s, PRECISION_DOUBLE, err);
  if (status == STATUS_OK) status = flow_upload(&s->flow, reached, s->anderson.args.start, err);
  free(reached);
  if (status == STATUS_OK) start(s, s->tuning);
  return status;
}

/* Ends a cycle, and changes course if it has done harm or the last ones have done no good. */
static Status accelerate(Solve *s, Messages *messages, Error *err) {
  const double residual = cycle_correct(&s->flow, &s->coarse, &s->anderson, &s->tuning);
  if (isinf(s->first_residual)) s->first_residual = residual;
  s->idle_cycles++;
  if (residual < s->low_residual / 2) s->low_residual = residual, s->idle_cycles = 0;
  if (s->result->error < s->low_error / 2) s->low_error = s->result->error, s->idle_cycles = 0;
  const bool harmful = !isfinite(residual) || residual > GROWTH_LIMIT * s->first_residual;
  if (!harmful && s->idle_cycles < STALL_CYCLES) return STATUS_OK;
  /* A stall may be rounding noise, which grows with the sample's exposure to it. */
  if (!harmful && s->rounding > s->settings->tolerance / 100 && double_shortfall(s) <= 0)
    return promote(s, messages, err);
  s->result->retreats++;
  anderson_forget(&s->anderson);
  if (harmful || residual > s->first_residual) {
    coarse_drive(&s->coarse, s->lattice);
    start_at_rest(s, tuning_gentler(s->tuning));
  } else {
    retune(s, tuning_patient(s->tuning));
  }
  return STATUS_OK;
}

void serialise_creeping_result(const Archive *archive, void *context) {
  CreepingResult *result = context;
  ARCHIVE_INDEX(archive, "stop", result->stop, STOP_INTERRUPTED);
  ARCHIVE(archive, "steps", result->steps);
  ARCHIVE(archive, "permeability", result->permeability);
  ARCHIVE(archive, "error", result->error);
  ARCHIVE(archive, "viscosity", result->viscosity);
  ARCHIVE_INDEX(archive, "precision", result->precision, PRECISION_DOUBLE);
  ARCHIVE(archive, "retreats", result->retreats);
  const Archive averages = archive_within(archive, "lean"), grid = archive_within(archive, "grid");
  ARCHIVE_ARRAY(&averages, "velocity", result->averages.velocity);
  ARCHIVE_ARRAY(&averages, "gradient", result->averages.gradient);
  ARCHIVE(&grid, "error", result->grid.error);
  ARCHIVE_INDEX(&grid, "order", result->grid.order, 2);
  ARCHIVE(&grid, "throat", result->grid.throat);
}

static void serialise_solve(const Archive *archive, void *context) {
  Solve *s = context;
  Error err;
  serialise_creeping_result(archive, s->result);
  if (s->result->precision != s->flow.precision) {
    const Status status = comm_agree(s->lattice->slab.comm, allocate(s, s->result->precision, &err), &err);
    archive_fail(archive, status, &err);
    if (status != STATUS_OK) return;
  }
  serialise_cycle(archive, &s->flow, &s->tuning, &s->anderson);
  if (archive->loading) start(s, s->tuning);
  serialise_flow(archive, &s->flow);
  serialise_stopping(archive, &s->stopping);
  ARCHIVE(archive, "first_residual", s->first_residual);
  ARCHIVE(archive, "low_residual", s->low_residual);
  ARCHIVE(archive, "low_error", s->low_error);
  ARCHIVE(archive, "idle_cycles", s->idle_cycles);
}

static Status iterate(Solve *s, Messages *messages, Error *err) {
  CreepingResult *result = s->result;
  const double tolerance = fmin(s->settings->tolerance, STOPPING_TRUSTED);
  for (;;) {
    smooth(s);
    TRY(backend_status(s->lattice->pool.backend, err));
    monitor_report(s->monitor, result->steps, result->error);
    /* The estimate of rounding means something only once k is roughly known. */
    const bool settled = stopping_drift(&s->stopping) <= STOPPING_TRUSTED;
    const bool too_coarse = settled && s->rounding > tolerance / 2;
    if (stopping_error(&s->stopping) <= tolerance && !too_coarse) result->stop = STOP_CONVERGED;
    else if (monitor_interrupted(s->monitor)) result->stop = STOP_INTERRUPTED;
    else if (!isfinite(result->permeability) && !s->tuning.accelerated) result->stop = STOP_DIVERGED;
    else if (result->steps >= s->settings->max_steps) result->stop = STOP_STEP_LIMIT;
    else {
      if (too_coarse) TRY(promote(s, messages, err));
      else if (s->tuning.accelerated) TRY(accelerate(s, messages, err));
      continue;
    }
    return STATUS_OK;
  }
}

/* Reads the mean of the last step and one more, which is blind to what alternates. */
static Status conclude(Solve *s, float *field, Error *err) {
  CreepingResult *result = s->result;
  void *mean = s->anderson.args.start;
  flow_blend(&s->flow, mean, 0, s->flow.moments, 0.5);
  flow_step(&s->flow, true);
  flow_blend(&s->flow, mean, 1, s->flow.moments, 0.5);
  if (result->stop == STOP_CONVERGED) {
    result->averages = diagnose_averages(&s->flow, mean, result->permeability);
    if (!s->settings->skips_grid_error) result->grid = diagnose_grid(&s->flow);
  }
  if (!field) return backend_status(s->lattice->pool.backend, err);
  /* Near convergence, the field is scaled to carry exactly the flow that is reported. */
  const Reading *last = &s->stopping.readings[0];
  const double polish = result->stop == STOP_CONVERGED ? last->variational / last->direct : 1;
  return flow_fetch(&s->flow, mean, 1.0 / 3, s->tuning.viscosity * polish, field, err);
}

static Status solve(Solve *s, float *field, Messages *messages, Error *err) {
  const CreepingSettings *settings = s->settings;
  s->planes = calloc(2 * (size_t)lattice_planes(s->lattice), sizeof *s->planes);
  if (!s->planes) return error_memory(err, "the solver");
  TRY(coarse_build(s->lattice, settings->viscosity, &s->coarse, err));
  TRY(allocate(s, creeping_precision(settings), err));
  s->result->viscosity = s->coarse.tuning.viscosity;
  start_at_rest(s, settings->plain ? tuning_plain(s->coarse.tuning) : s->coarse.tuning);
  if (settings->guess) TRY(start_from_guess(s, err));
  SavedState state = {"solver", serialise_solve, .context = s};
  Status status = saved_state_begin(s->monitor->checkpointer, &state, err);
  if (status == STATUS_OK) status = iterate(s, messages, err);
  saved_state_end(&state);
  monitor_finish(s->monitor);
  return status == STATUS_OK ? conclude(s, field, err) : status;
}

Status creeping_solve(const Lattice *lattice, const CreepingSettings *settings, const Monitor *monitor,
                      CreepingResult *result, float *field, Messages *messages, Error *err) {
  *result = (CreepingResult){.error = INFINITY, .grid = NO_GRID_ESTIMATE};
  if (lattice->walls == 0)
    return error_set(
        err, STATUS_INPUT,
        "the flow meets no solid, so the permeability is infinite; check the pore value, or give the "
        "box walls (--sides sealed, or --duct square)");
  if (creeping_precision(settings) != settings->precision)
    messages_add(messages, MESSAGE_DOUBLE_FOR_TOLERANCE, SINGLE_TOLERANCE_FLOOR);
  Solve s = {.lattice = lattice, .settings = settings, .monitor = monitor, .result = result};
  Stage stage = {"creeping", serialise_creeping_result, .context = result};
  Status status = STATUS_OK;
  if (stage_begin(monitor->checkpointer, &stage)) status = solve(&s, field, messages, err);
  else if (field) memset(field, 0, MOMENT_COUNT * (size_t)lattice->nodes * sizeof *field);
  anderson_release(&s.anderson);
  flow_release(&s.flow);
  coarse_release(&s.coarse);
  free(s.planes);
  return stage_end(&stage, status, err);
}
