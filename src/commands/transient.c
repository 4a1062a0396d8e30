#include <inttypes.h>
#include <stdlib.h>

#include "src/commands/transient_files.h"
#include "src/job/prepare.h"
#include "src/job/resume.h"
#include "src/study/scaling.h"

static void describe_setup(Job *job, const Run *run) {
  Report *report = &job->report;
  const Scene *scene = &run->scene;
  const Conditions *c = &scene->conditions;
  int64_t size[3];
  problem_size(scene->problem, c, size);
  const char *lattice = c->dimensions == 2 ? "D2Q9" : "D3Q19",
             *precision = precision_name(scene->flow->precision),
             *equilibrium = c->equilibrium == EQUILIBRIUM_COMPRESSIBLE ? "compressible" : "incompressible";
  report_row(report, "Flow", "%s at Re %g and Mach %g", scene->problem->title, c->reynolds, c->mach);
  report_row(report, "Voxels", "%" PRId64 " x %" PRId64 " x %" PRId64, size[0], size[1], size[2]);
  report_row(report, "Scheme", "%s, %s, %s, in %s precision", lattice, collision_name(c->collision),
             equilibrium, precision);
  report_put(report, report->root, "{ss sf sf si so sI ss ss sf ss ss sf}", KEY(flow), scene->problem->name,
             KEY(reynolds), c->reynolds, KEY(mach), c->mach, KEY(resolution), c->resolution, KEY(shape),
             json_shape(size), KEY(fluid_nodes), (json_int_t)run_whole_nodes(run), KEY(lattice), lattice,
             KEY(collision), collision_name(c->collision), KEY(smagorinsky), c->smagorinsky, KEY(equilibrium),
             equilibrium, KEY(precision), precision, KEY(lattice_viscosity),
             scene->flow->relaxation.shear / 3);
}

static void describe_timeline(Report *report, const Run *run) {
  const Timeline *timeline = &run->timeline;
  const char *stop = run->stop == STOP_CONVERGED ? "completed" : stop_name(run->stop);
  const double time = timeline_last(timeline, COLUMN_TIME),
               rate = (double)run_whole_nodes(run) * (double)timeline->steps / timeline->seconds / 1e6;
  report_heading(report, "At time %.4g, in units of the flow's own length and speed", time);
  report_row(report, "Run", "%s after %" PRId64 " steps, at %.0f million updates a second", stop,
             timeline->steps, rate);
  report_row(report, "Energy", "%.6g", timeline_last(timeline, COLUMN_ENERGY));
  report_row(report, "Enstrophy", "%.6g", timeline_last(timeline, COLUMN_ENSTROPHY));
  report_put(report, report->root, "{ss sf sI so si}", KEY(stop_reason), stop, KEY(time), time, KEY(steps),
             (json_int_t)timeline->steps, KEY(mflups), json_figure(rate), KEY(frames), timeline->frames);
  json_t *series = report_object(report, report->root, KEY(series));
  for (int column = 0; column < run_columns(run); column++)
    report_put(report, series, "{so}", COLUMN_NAMES[column],
               json_figures(timeline->columns[column], timeline->rows));
}

static void describe_findings(Report *report, const Findings *findings) {
  for (const Finding *item = findings->items; item < findings->items + findings->count; item++) {
    if (isfinite(item->value)) report_row(report, item->label, "%.6g", item->value);
    report_put(report, report->root, "{so}", item->key, json_figure(item->value));
  }
  for (int k = 0; k < 2 && findings->lines[k].count > 0; k++) {
    const CentreLine *line = &findings->lines[k];
    report_put(report, report->root, "{s{so so}}", LINE_NAMES[k][0], LINE_NAMES[k][1],
               json_figures(line->at, line->count), LINE_NAMES[k][2],
               json_figures(line->velocity, line->count));
  }
}

/* Whether the newest row is the one nearest to a multiple of the interval. */
static bool frame_is_due(const Job *job, const Run *run) {
  const Timeline *timeline = &run->timeline;
  const double interval = job->settings.field_interval, reach = run_row_time(run) / 2;
  if (interval == 0 || !transient_has_frames(job)) return false;
  return timeline->frames == 0 || floor((timeline_last(timeline, COLUMN_TIME) + reach) / interval) >
                                      floor((timeline->frame_times[timeline->frames - 1] + reach) / interval);
}

static Status follow(Job *job, Run *run, Error *err) {
  if (run->stop == STOP_CONVERGED) return run_fetch(run, err); /* it was saved during its comparison */
  while (!run_is_over(run)) {
    if (frame_is_due(job, run)) {
      TRY(run_fetch(run, err));
      TRY(transient_save_frame(job, run, err));
    }
    TRY(run_advance(run, &job->watch, err));
  }
  if (run->stop != STOP_CONVERGED) return transient_save_series(job, run, err);
  TRY(run_fetch(run, err));
  return transient_save_frame(job, run, err);
}

static Status conclude(Job *job, const Run *run, Error *err) {
  const double time = timeline_last(&run->timeline, COLUMN_TIME);
  if (run->stop == STOP_DIVERGED)
    return error_set(err, STATUS_UNCONVERGED,
                     "the flow diverged after time %.4g; raise --resolution, or give --collision regularised "
                     "--smagorinsky 0.1",
                     time);
  if (run->stop == STOP_INTERRUPTED)
    return error_set(err, STATUS_UNCONVERGED, "interrupted after time %.4g", time);
  Findings *findings = calloc(1, sizeof *findings);
  if (!findings) return error_memory(err, "the result");
  run->scene.problem->conclude(run, findings);
  Status status = transient_save_lines(job, findings, err);
  if (status == STATUS_OK)
    status = comparison_make(job->settings.comparison, run, &job->watch, findings, err);
  watch_finish(&job->watch);
  describe_findings(&job->report, findings);
  free(findings);
  return status;
}

static Status solve(Job *job, const Workbench *workbench, Run *run, Error *err) {
  job->has_partial_result = true;
  Status status = follow(job, run, err);
  watch_finish(&job->watch);
  describe_timeline(&job->report, run);
  if (status == STATUS_OK) status = conclude(job, run, err);
  describe_cost(job, workbench);
  return status;
}

static Status solve_or_resume(Job *job, const Workbench *workbench, Run *run, Error *err) {
  describe_setup(job, run);
  Resumable work;
  Status status = STATUS_OK;
  if (resume_begin(job, NULL, &work)) {
    Hold hold = {"first", transfer_run, .context = run};
    status = hold_begin(job->watch.keeper, &hold, err);
    if (status == STATUS_OK) status = solve(job, workbench, run, err);
    hold_end(&hold);
  }
  return resume_end(&work, status, err);
}

static Status run_command(Job *job, Error *err) {
  Settings *settings = &job->settings;
  const Problem *problem = NULL;
  TRY(problem_choose(settings->input, &settings->conditions, &problem, err));
  TRY(comparison_check(settings->comparison, problem, &settings->conditions, err));
  int64_t size[3];
  problem_size(problem, &settings->conditions, size);
  TRY(field_check(&settings->views.field, size, err));
  team_shrink(job->team, (int)size[2]);
  Workbench workbench;
  Run *run = NULL;
  Status status = prepare_backend(job, &workbench, err);
  if (status == STATUS_OK)
    status =
        run_create(workbench.backend, problem, &settings->conditions, settings->solver.precision, &run, err);
  if (status == STATUS_OK) status = solve_or_resume(job, &workbench, run, err);
  run_destroy(run);
  workbench_release(&workbench);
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
