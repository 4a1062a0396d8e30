#include <inttypes.h>
#include <stdlib.h>

#include "src/commands/transient_files.h"
#include "src/job/prepare.h"
#include "src/job/resume.h"
#include "src/job/saved_options.h"
#include "src/study/scaling.h"

static void describe_setup(Job *job, const TransientRun *run) {
  Summary *summary = &job->summary;
  const Domain *domain = &run->domain;
  const Conditions *c = &domain->conditions;
  int64_t size[3];
  problem_size(domain->problem, c, size);
  const char *lattice = c->dimensions == 2 ? "D2Q9" : "D3Q19",
             *precision = precision_name(domain->flow->precision),
             *equilibrium = c->equilibrium == EQUILIBRIUM_COMPRESSIBLE ? "compressible" : "incompressible";
  summary_row(summary, "Flow", "%s at Re %g and Mach %g", domain->problem->title, c->reynolds, c->mach);
  summary_row(summary, "Voxels", "%" PRId64 " x %" PRId64 " x %" PRId64, size[0], size[1], size[2]);
  summary_row(summary, "Scheme", "%s, %s, %s, in %s precision", lattice, collision_name(c->collision),
              equilibrium, precision);
  summary_put(summary, summary->root, "{ss sf sf si so sI ss ss sf ss ss sf}", KEY(flow),
              domain->problem->name, KEY(reynolds), c->reynolds, KEY(mach), c->mach, KEY(resolution),
              c->resolution, KEY(shape), json_shape(size), KEY(fluid_nodes), (json_int_t)run_whole_nodes(run),
              KEY(lattice), lattice, KEY(collision), collision_name(c->collision), KEY(smagorinsky),
              c->smagorinsky, KEY(equilibrium), equilibrium, KEY(precision), precision,
              KEY(lattice_viscosity), domain->flow->relaxation.shear / 3);
}

static void describe_time_series(Summary *summary, const TransientRun *run) {
  const TimeSeries *time_series = &run->time_series;
  const char *stop = run->stop == STOP_CONVERGED ? "completed" : stop_name(run->stop);
  const double time = time_series_last(time_series, COLUMN_TIME),
               rate = (double)run_whole_nodes(run) * (double)time_series->steps / time_series->seconds / 1e6;
  summary_heading(summary, "At time %.4g, in units of the flow's own length and speed", time);
  summary_row(summary, "Run", "%s after %" PRId64 " steps, at %.0f million updates a second", stop,
              time_series->steps, rate);
  summary_row(summary, "Energy", "%.6g", time_series_last(time_series, COLUMN_ENERGY));
  summary_row(summary, "Enstrophy", "%.6g", time_series_last(time_series, COLUMN_ENSTROPHY));
  summary_put(summary, summary->root, "{ss sf sI so si}", KEY(stop_reason), stop, KEY(time), time, KEY(steps),
              (json_int_t)time_series->steps, KEY(mflups), json_figure(rate), KEY(frames),
              time_series->frames);
  json_t *series = summary_object(summary, summary->root, KEY(series));
  for (int column = 0; column < run_columns(run); column++)
    summary_put(summary, series, "{so}", COLUMN_NAMES[column],
                json_figures(time_series->columns[column], time_series->rows));
}

static void describe_metrics(Summary *summary, const Metrics *metrics) {
  for (const Metric *item = metrics->items; item < metrics->items + metrics->count; item++) {
    if (isfinite(item->value)) summary_row(summary, item->label, "%.6g", item->value);
    summary_put(summary, summary->root, "{so}", item->key, json_figure(item->value));
  }
  for (int k = 0; k < 2 && metrics->lines[k].count > 0; k++) {
    const CentreLine *line = &metrics->lines[k];
    summary_put(summary, summary->root, "{s{so so}}", LINE_NAMES[k][0], LINE_NAMES[k][1],
                json_figures(line->at, line->count), LINE_NAMES[k][2],
                json_figures(line->velocity, line->count));
  }
}

/* Whether the newest row is the one nearest to a multiple of the interval. */
static bool frame_is_due(const Job *job, const TransientRun *run) {
  const TimeSeries *time_series = &run->time_series;
  const double interval = job->settings.field_interval, reach = run_row_time(run) / 2;
  if (interval == 0 || !transient_has_frames(job)) return false;
  return time_series->frames == 0 ||
         floor((time_series_last(time_series, COLUMN_TIME) + reach) / interval) >
             floor((time_series->frame_times[time_series->frames - 1] + reach) / interval);
}

static Status follow(Job *job, TransientRun *run, Error *err) {
  if (run->stop == STOP_CONVERGED) return run_fetch(run, err); /* it was saved during its comparison */
  while (!run_is_over(run)) {
    if (frame_is_due(job, run)) {
      TRY(run_fetch(run, err));
      TRY(transient_save_frame(job, run, err));
    }
    TRY(run_advance(run, &job->monitor, err));
  }
  if (run->stop != STOP_CONVERGED) return transient_save_series(job, run, err);
  TRY(run_fetch(run, err));
  return transient_save_frame(job, run, err);
}

static Status conclude(Job *job, const TransientRun *run, Error *err) {
  const double time = time_series_last(&run->time_series, COLUMN_TIME);
  if (run->stop == STOP_DIVERGED)
    return error_set(err, STATUS_UNCONVERGED,
                     "the flow diverged after time %.4g; raise --resolution, or give --collision regularised "
                     "--smagorinsky 0.1",
                     time);
  if (run->stop == STOP_INTERRUPTED)
    return error_set(err, STATUS_UNCONVERGED, "interrupted after time %.4g", time);
  Metrics *metrics = calloc(1, sizeof *metrics);
  if (!metrics) return error_memory(err, "the result");
  run->domain.problem->conclude(run, metrics);
  Status status = transient_save_lines(job, metrics, err);
  if (status == STATUS_OK)
    status = comparison_make(job->settings.comparison, run, &job->monitor, metrics, err);
  monitor_finish(&job->monitor);
  describe_metrics(&job->summary, metrics);
  free(metrics);
  return status;
}

static Status solve(Job *job, const Setup *setup, TransientRun *run, Error *err) {
  job->has_partial_result = true;
  Status status = follow(job, run, err);
  monitor_finish(&job->monitor);
  describe_time_series(&job->summary, run);
  if (status == STATUS_OK) status = conclude(job, run, err);
  describe_cost(job, setup);
  return status;
}

static Status solve_or_resume(Job *job, const Setup *setup, TransientRun *run, Error *err) {
  describe_setup(job, run);
  Resumable work;
  Status status = STATUS_OK;
  if (resume_begin(job, NULL, &work)) {
    SavedState state = {"first", serialise_run, .context = run};
    status = saved_state_begin(job->monitor.checkpointer, &state, err);
    if (status == STATUS_OK) status = solve(job, setup, run, err);
    saved_state_end(&state);
  }
  return resume_end(&work, status, err);
}

static Status run_command(Job *job, Error *err) {
  TRY(saved_options_adopt(job, err));
  Settings *settings = &job->settings;
  const Problem *problem = NULL;
  TRY(problem_choose(settings->input, &settings->conditions, &problem, err));
  TRY(comparison_check(settings->comparison, problem, &settings->conditions, err));
  int64_t size[3];
  problem_size(problem, &settings->conditions, size);
  TRY(field_check(&settings->paraview.field, size, err));
  comm_shrink(job->comm, (int)size[2]);
  Setup setup;
  TransientRun *run = NULL;
  Status status = prepare_backend(job, &setup, err);
  if (status == STATUS_OK)
    status = run_create(setup.backend, problem, &settings->conditions, settings->solver.precision, &run, err);
  if (status == STATUS_OK) status = solve_or_resume(job, &setup, run, err);
  run_destroy(run);
  setup_release(&setup);
  return status;
}

const Command TRANSIENT_COMMAND = {
    .name = "transient",
    .operand = "FLOW",
    .summary = "a classic flow in time: taylor-green, vortex, cavity, cylinder or obstacle",
    .examples =
        "  permea transient cavity --reynolds 400 --resolution 64\n"
        "  permea transient taylor-green --resolution 257 --field-interval 1 --out vortex\n",
    .groups = IN(GROUP_TRANSIENT) | IN(GROUP_BACKEND) | IN(GROUP_FOLDER) | IN(GROUP_FRAMES) |
              IN(GROUP_CHECKPOINT) | IN(GROUP_GENERAL),
    .interruptible = true,
    .run = run_command};
