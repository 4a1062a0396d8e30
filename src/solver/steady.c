#include "src/solver/steady.h"

#include "base/order.h"
#include "src/solver/serialise.h"

enum { SHORTEST_WINDOW = 4, LONGEST_WINDOW = 64, STALL_CYCLES = 60, LONGEST_CYCLE = 101 };

typedef struct {
  Channel *channel;
  CoarseSolver coarse;
  Anderson anderson;
  Gauges recent[LONGEST_WINDOW]; /* from the newest */
  int cycles, idle_cycles;       /* in all, and since the residual last halved */
  int64_t cycle_start;
  double low_residual;
} Steady;

/* A cycle lasts long enough for drag to answer a change of pressure, which is what the network
 * assumes. Inertia adds to the drag, as a higher viscosity would. */
static Status prepare(Steady *s, double mobility, Error *err) {
  const Channel *channel = s->channel;
  const Lattice *lattice = channel->lattice;
  const double reach = tuning_reach((double)lattice->whole_nodes, lattice->walls),
               viscosity = channel->regime.viscosity;
  TRY(coarse_connect(lattice, reach, &s->coarse, err));
  Tuning *tuning = &s->coarse.tuning;
  const double drag_time = channel_drag_time(channel);
  *tuning =
      tuning_choose(s->coarse.network.free_flow / (double)lattice->whole_nodes, mobility, reach, viscosity);
  tuning->steps = (int)fmax(tuning->steps, fmin(0.3 * drag_time, LONGEST_CYCLE)) | 1;
  tuning->viscosity = fmax(viscosity, mobility / drag_time);
  TRY(anderson_build(&channel->flow, s->coarse.network.pieces.piece_of, &s->anderson, err));
  flow_blend(&channel->flow, s->anderson.args.start, 0, channel->flow.moments, 1);
  return STATUS_OK;
}

/* The gauges must have stood still for the last fifth of the cycles, and the flow through every plane must be
 * the one wanted.
 */
static double estimate_error(const Steady *s) {
  if (s->cycles < SHORTEST_WINDOW) return INFINITY;
  const Channel *channel = s->channel;
  const double *now = s->recent[0].of;
  double error = 0;
  const int window = (int)clamp(s->cycles / 5.0, SHORTEST_WINDOW, LONGEST_WINDOW);
  for (int age = 1; age < window; age++)
    for (int g = 0; g < GAUGES_JUDGED; g++)
      error =
          fmax(error, 3 * fabs(s->recent[age].of[g] - now[g]) / channel_gauge_size(channel, s->recent, g));
  const double wanted =
      (channel->regime.holds_drop ? now[GAUGE_VELOCITY] : channel->regime.velocity) * channel->duct->area;
  for (int64_t i = 0; i < duct_planes(channel->duct); i++)
    error = fmax(error, 3 * fabs(channel->fluxes[i] / wanted - 1));
  return error;
}

static void smooth(Steady *s, const Tolerances *tolerances, const Monitor *monitor) {
  Channel *channel = s->channel;
  const int64_t planes = duct_planes(channel->duct), end = s->cycle_start + s->coarse.tuning.steps;
  const Range cycle = {s->cycle_start, end < tolerances->max_steps ? end : tolerances->max_steps};
  cycle_smooth(&channel->flow, &s->coarse, cycle, s->coarse.tuning.span, channel->fluxes, monitor);
  s->cycle_start = channel->flow.steps;
  for (int64_t i = 0; i < planes; i++)
    channel->fluxes[i] = (channel->fluxes[i] + channel->fluxes[planes + i]) / 2;
  memmove(s->recent + 1, s->recent, (LONGEST_WINDOW - 1) * sizeof *s->recent);
  s->recent[0] = channel_gauge(channel, channel->flow.moments);
  s->cycles++;
}

/* The control is one more unknown, and is mixed along with the fields. */
static double correct(Steady *s) {
  Channel *channel = s->channel;
  const Regime *regime = &channel->regime;
  const double *now = s->recent[0].of;
  double miss = 0;
  if (channel->control && regime->holds_drop) {
    const double outflow = channel_outlet_velocity(channel, now[GAUGE_OUTFLOW]);
    miss = outflow - *channel->control;
    *channel->control = outflow;
  } else if (channel->control) {
    miss = regime->velocity - now[GAUGE_VELOCITY];
    *channel->control += 0.7 * miss / channel->duct->open_porosity / channel_drag_time(channel);
  }
  s->anderson.extra = channel->control;
  s->anderson.extra_residual =
      miss * sqrt((double)channel->duct->whole_nodes * s->coarse.tuning.momentum_weight);
  return cycle_correct(&channel->flow, &s->coarse, &s->anderson, &s->coarse.tuning);
}

static Status iterate(Steady *s, const Tolerances *tolerances, const Monitor *monitor, Outcome *outcome,
                      Error *err) {
  for (; s->idle_cycles < STALL_CYCLES; s->idle_cycles++) {
    smooth(s, tolerances, monitor);
    TRY(backend_status(s->channel->pool.backend, err));
    outcome->error = estimate_error(s);
    monitor_report(monitor, s->channel->flow.steps, outcome->error);
    if (channel_must_stop(s->channel, &s->recent[0], tolerances, monitor, outcome)) return STATUS_OK;
    outcome->stop = STOP_CONVERGED;
    if (outcome->error <= tolerances->steady_tolerance) return STATUS_OK;
    const double residual = correct(s);
    if (residual < s->low_residual / 2) s->low_residual = residual, s->idle_cycles = 0;
  }
  outcome->stop = STOP_DIVERGED;
  return STATUS_OK;
}

static void serialise_steady(const Archive *archive, void *context) {
  Steady *s = context;
  serialise_channel(archive, s->channel);
  serialise_cycle(archive, &s->channel->flow, &s->coarse.tuning, &s->anderson);
  ARCHIVE(archive, "cycles", s->cycles);
  ARCHIVE(archive, "idle_cycles", s->idle_cycles);
  ARCHIVE(archive, "cycle_start", s->cycle_start);
  ARCHIVE(archive, "low_residual", s->low_residual);
  const Archive recent = archive_within(archive, "recent");
  for (int age = 0; age < LONGEST_WINDOW && age < s->cycles; age++) {
    const Archive cycle = archive_within(&recent, "%d", age);
    archive_doubles(&cycle, "gauges", s->recent[age].of, GAUGE_COUNT);
  }
}

Status steady_solve(Channel *channel, double mobility, const Tolerances *tolerances, const Monitor *monitor,
                    Outcome *outcome, float *field, Error *err) {
  *outcome = (Outcome){.steady = true, .error = INFINITY};
  Steady s = {.channel = channel, .low_residual = INFINITY};
  SavedState state = {"steady", serialise_steady, .context = &s};
  Status status = prepare(&s, mobility, err);
  if (status == STATUS_OK) status = saved_state_begin(monitor->checkpointer, &state, err);
  if (status == STATUS_OK) status = iterate(&s, tolerances, monitor, outcome, err);
  saved_state_end(&state);
  monitor_finish(monitor);
  if (status == STATUS_OK && outcome->stop != STOP_DIVERGED) {
    outcome->gauges = channel_sample(channel, s.anderson.args.start);
    status = flow_fetch(&channel->flow, s.anderson.args.start, 1, 1, field, err);
  }
  anderson_release(&s.anderson);
  coarse_release(&s.coarse);
  return status;
}
