#include "src/solver/transient.h"

#include "src/solver/serialise.h"
#include "src/solver/series.h"

enum { SAMPLE_LIMIT = 512, SHORTEST_INTERVAL = 16 };
#define EPOCH_GROWTH 1.2
#define STEADY_UNREST 5e-3

typedef struct {
  Gauges mean;
  double margin[GAUGES_JUDGED]; /* of each mean, at 95 % confidence */
  double swing[GAUGES_JUDGED];  /* from each mean to the last sample */
  double unrest;                /* from the mean field to the last one, relatively */
  double shift;                 /* from the mean field to that of the epoch before */
} Epoch;

typedef struct {
  Channel *channel;
  const Tolerances *tolerances;
  const Monitor *monitor;
  Outcome *outcome;
  void *now, *mean, *earlier_mean; /* moments */
  double last_velocity;
  int count;
  Epoch epochs[3]; /* from the newest, which is under way */
  double duration; /* of that one, in steps */
  int taken;       /* its samples so far */
  int64_t sampled; /* the step of the last sample */
  double series[GAUGES_JUDGED][SAMPLE_LIMIT];
} Transient;

/* A force is steered by a proportional and an integral term. An outlet's expectation follows the flow slowly
 * enough for sound to meet it unchanged. */
static void steer(Transient *t, const Gauges *gauges, double interval) {
  Channel *channel = t->channel;
  const Duct *duct = channel->duct;
  const double velocity = gauges->of[GAUGE_VELOCITY];
  if (channel->control && channel->regime.holds_drop) {
    const double outflow = channel_outlet_velocity(channel, gauges->of[GAUGE_OUTFLOW]);
    *channel->control +=
        fmin(interval / (2 * (double)duct_planes(duct)), 0.5) * (outflow - *channel->control);
  } else if (channel->control) {
    const double miss = channel->regime.velocity - velocity, rise = velocity - t->last_velocity;
    *channel->control +=
        (miss * (0.3 / channel_drag_time(channel) + 0.05 / interval) - 0.3 * rise / interval) /
        duct->open_porosity;
  }
  t->last_velocity = velocity;
}

/* The lattice carries a momentum that changes sign with every step and every node. Viscosity hardly damps it,
 * and inertia can feed it in a narrow gap. A sample is the mean of two steps and cannot see it, but its
 * square drags on the flow. Going on from the sample removes it, and leaves a steady flow as it is. */
static void remove_flicker(const Transient *t) {
  flow_correct(&t->channel->flow, t->now);
}

/* Returns false if the solve had to stop first. The epoch then holds the samples so far. */
static bool run_epoch(Transient *t, int samples, int64_t interval, Epoch *epoch) {
  Channel *channel = t->channel;
  Flow *flow = &channel->flow;
  Gauges gauges = {{0}};
  bool going = true;
  while (going && t->taken < samples) {
    while (flow->steps + 2 < t->sampled + interval && flow->steps + 2 < t->tolerances->max_steps &&
           !monitor_pause(t->monitor, !flow->last_odd))
      flow_step(flow, false);
    gauges = channel_sample(channel, t->now);
    if (t->count > 0 && t->epochs[1].unrest < STEADY_UNREST) remove_flicker(t);
    t->sampled = flow->steps;
    for (int g = 0; g < GAUGES_JUDGED; g++) t->series[g][t->taken] = gauges.of[g];
    const double share = 1.0 / ++t->taken;
    moments_blend(flow_layout(flow), t->mean, 1 - share, t->now, share);
    for (int g = 0; g < GAUGE_COUNT; g++) epoch->mean.of[g] += share * (gauges.of[g] - epoch->mean.of[g]);
    going = !channel_must_stop(channel, &gauges, t->tolerances, t->monitor, t->outcome);
    steer(t, &gauges, (double)interval);
    monitor_report(t->monitor, flow->steps, t->outcome->error);
  }
  for (int g = 0; g < GAUGES_JUDGED && going; g++) {
    epoch->margin[g] = series_estimate(t->series[g], t->taken).margin;
    epoch->swing[g] = fabs(gauges.of[g] - epoch->mean.of[g]);
  }
  epoch->unrest = moments_distance(flow_layout(flow), t->mean, t->now);
  epoch->shift = moments_distance(flow_layout(flow), t->mean, t->earlier_mean);
  t->outcome->averaged_steps = t->taken * interval;
  return going;
}

/* What is left of a flow that is settling: the rest of a geometric series through the last three means. */
static double settling_error(const Epoch *epochs, int g) {
  const double step = fabs(epochs[0].mean.of[g] - epochs[1].mean.of[g]),
               before = fabs(epochs[1].mean.of[g] - epochs[2].mean.of[g]);
  const double ratio = fmin(step / before, 0.8);
  return fmax(step * ratio / (1 - ratio), fmax(epochs[0].swing[g], epochs[0].margin[g]));
}

/* Steady flow has a field at rest. Unsteady flow has one that keeps moving about a mean that stays put: with
 * a mere drift, one mean would lie further from the next than the field does from either. */
static bool judge(const Transient *t, Outcome *outcome) {
  const Epoch *epoch = &t->epochs[0], *before = &t->epochs[1];
  if (t->count < 3) return false;
  const double growth = epoch->unrest / before->unrest, *mean = epoch->mean.of;
  const double leak = fabs(mean[GAUGE_OUTFLOW] / mean[GAUGE_INFLOW] - 1);
  const Tolerances *tolerances = t->tolerances;
  outcome->steady = epoch->unrest < STEADY_UNREST && (growth < 1 || epoch->unrest < 1e-5);
  const Flow *flow = &t->channel->flow;
  const double flicker =
      2 * moments_distance(flow_layout(flow), t->now, flow->moments); /* between the last two steps */
  outcome->error = outcome->steady ? flicker * flicker : 0;
  bool drifting = false;
  for (int g = 0; g < GAUGES_JUDGED; g++) {
    const double step = fabs(mean[g] - before->mean.of[g]),
                 size = channel_gauge_size(t->channel, &epoch->mean, g);
    const double error = outcome->steady ? settling_error(t->epochs, g) : hypot(epoch->margin[g], step / 2);
    outcome->error = fmax(outcome->error, error / size);
    drifting |= step > fmax(2 * epoch->margin[g], tolerances->unsteady_tolerance / 4 * size);
  }
  if (outcome->steady) return fmax(outcome->error, leak) <= tolerances->steady_tolerance;
  return !drifting && growth > 0.75 && growth < 1.33 && epoch->shift < epoch->unrest &&
         outcome->error <= tolerances->unsteady_tolerance && leak <= tolerances->unsteady_tolerance / 20;
}

static double passage_time(const Channel *channel) {
  return fmin(channel_pore_time(channel), 2 * channel_drag_time(channel));
}

/* An epoch spans some passages of a pore, and the time that pressure takes to cross the duct. */
static double first_duration(const Channel *channel) {
  const double length = (double)duct_planes(channel->duct);
  return fmax(3 * passage_time(channel), fmax(4 * length, length * length / channel_drag_time(channel)));
}

static void follow(Transient *t) {
  const Channel *channel = t->channel;
  for (;; t->duration *= EPOCH_GROWTH) {
    const double interval = fmax(fmax(fmin(passage_time(channel), t->duration / 3) / 20, SHORTEST_INTERVAL),
                                 t->duration / SAMPLE_LIMIT);
    const int samples = (int)fmax(t->duration / interval, 16);
    if (!run_epoch(t, samples, (int64_t)interval, &t->epochs[0])) return;
    t->count++;
    t->outcome->stop = STOP_CONVERGED;
    if (judge(t, t->outcome)) return;
    moments_blend(flow_layout(&channel->flow), t->earlier_mean, 0, t->mean, 1);
    memmove(t->epochs + 1, t->epochs, 2 * sizeof *t->epochs);
    t->epochs[0] = (Epoch){.unrest = 0};
    t->taken = 0;
  }
}

static void serialise_transient(const Archive *archive, void *context) {
  Transient *t = context;
  const Archive outcome = archive_within(archive, "outcome");
  serialise_outcome(&outcome, t->outcome);
  serialise_channel(archive, t->channel);
  serialise_moments(archive, "mean", flow_layout(&t->channel->flow), t->mean);
  serialise_moments(archive, "earlier_mean", flow_layout(&t->channel->flow), t->earlier_mean);
  ARCHIVE(archive, "last_velocity", t->last_velocity);
  ARCHIVE(archive, "count", t->count);
  ARCHIVE(archive, "duration", t->duration);
  ARCHIVE_INDEX(archive, "taken", t->taken, SAMPLE_LIMIT - 1);
  ARCHIVE(archive, "sampled", t->sampled);
  for (int g = 0; g < GAUGES_JUDGED; g++)
    archive_doubles(archive, (const char *const[]){"drops", "gradients", "velocities"}[g], t->series[g],
                    t->taken);
  for (int age = 0; age < 3; age++) {
    const Archive place = archive_within(archive, "epoch_%d", age);
    Epoch *epoch = &t->epochs[age];
    archive_doubles(&place, "mean", epoch->mean.of, GAUGE_COUNT);
    ARCHIVE_ARRAY(&place, "margin", epoch->margin);
    ARCHIVE_ARRAY(&place, "swing", epoch->swing);
    ARCHIVE(&place, "unrest", epoch->unrest);
    ARCHIVE(&place, "shift", epoch->shift);
  }
}

Status transient_solve(Channel *channel, const Tolerances *tolerances, const Monitor *monitor,
                       Outcome *outcome, float *field, Error *err) {
  *outcome = (Outcome){.error = INFINITY};
  Flow *flow = &channel->flow;
  Pool pool = {flow->pool.backend, NULL};
  Transient t = {channel,
                 tolerances,
                 monitor,
                 outcome,
                 moments_take(flow_layout(flow), &pool),
                 moments_take(flow_layout(flow), &pool),
                 moments_take(flow_layout(flow), &pool),
                 .last_velocity = channel->regime.velocity,
                 .duration = first_duration(channel)};
  SavedState state = {"transient", serialise_transient, .context = &t};
  Status status = saved_state_begin(monitor->checkpointer, &state, err);
  if (status == STATUS_OK) follow(&t); /* a failed back end gives NaN, which ends it */
  saved_state_end(&state);
  monitor_finish(monitor);
  if (status == STATUS_OK) status = backend_status(pool.backend, err);
  if (status == STATUS_OK && outcome->stop != STOP_DIVERGED) {
    outcome->gauges = t.epochs[0].mean;
    if (channel->control && !channel->regime.holds_drop)
      *channel->control = outcome->gauges.of[GAUGE_GRADIENT];
    channel_gauge(channel, t.mean);
    status = moments_fetch(flow_layout(flow), t.mean, 1, 1, field, err);
  }
  pool_release(&pool);
  return status;
}
