#include "src/job/prepare.h"

#include <pthread.h>

#include "src/base/machine.h"
#include "src/job/folder.h"
#include "src/job/page_file.h"

/* For a solve, a sample that cannot carry flow along the axis is refused; x speaks for --axis all. */
static Status load(Job *job, Purpose purpose, Sample *sample, Error *err) {
  const Settings *settings = &job->settings;
  const int axis = settings->axis == AXIS_ALL ? 0 : settings_faces(settings, settings->axis).axis;
  SampleOptions options = settings->sample;
  options.use = &(SampleUse){purpose, settings_faces(settings, axis), settings->backend,
                             creeping_precision(&settings->solver)};
  TRY(sample_load(settings->input, &options, sample, &job->messages, err));
  if (purpose >= PURPOSE_FLOW) TRY(sample_check_axis(sample, axis, err));
  describe_sample(job, sample);
  /* Not sooner, so that bad input leaves nothing behind; not later, so that no solve is wasted. */
  return job_open_folder(job, err);
}

Status prepare_sample(Job *job, Purpose purpose, Sample *sample, Error *err) {
  return load(job, purpose, sample, err);
}

typedef struct {
  BackendKind kind;
  Team *team;
  Backend *backend;
  Status status;
  Error error;
} Start;

static void *open_backend(void *context) {
  Start *start = context;
  start->status = backend_create(start->kind, start->team, &start->backend, &start->error);
  return NULL;
}

/* A rank's GPU belongs to the thread that chose it, and the team is settled only once the sample is read. */
Status prepare_workbench(Job *job, Purpose purpose, Workbench *workbench, Error *err) {
  *workbench = (Workbench){.backend = NULL};
  double clock = machine_seconds();
  Start start = {.kind = job->settings.backend, .team = job->team};
  pthread_t thread;
  const int code = start.team ? 0 : pthread_create(&thread, NULL, open_backend, &start);
  if (code != 0) return error_set(err, STATUS_MACHINE, "cannot start a thread: %s", strerror(code));
  Status status = load(job, purpose, &workbench->sample, err);
  if (status == STATUS_OK) status = page_begin(job, err);
  workbench->read_s = machine_lap(&clock);
  if (!start.team) pthread_join(thread, NULL);
  else if (status == STATUS_OK) open_backend(&start);
  workbench->backend = start.backend;
  workbench->backend_s = machine_lap(&clock);
  TRY(status);
  if (start.status != STATUS_OK) return error_set(err, start.status, "%s", start.error.message);
  describe_backend(job, workbench->backend);
  return STATUS_OK;
}

Status prepare_backend(Job *job, Workbench *workbench, Error *err) {
  *workbench = (Workbench){.backend = NULL};
  TRY(job_open_folder(job, err));
  double clock = machine_seconds();
  TRY(backend_create(job->settings.backend, job->team, &workbench->backend, err));
  workbench->backend_s = machine_lap(&clock);
  describe_backend(job, workbench->backend);
  return STATUS_OK;
}

void workbench_release(Workbench *workbench) {
  backend_destroy(workbench->backend);
  sample_release(&workbench->sample);
}

void describe_cost(Job *job, const Workbench *workbench) {
  Report *report = &job->report;
  const double total_s = machine_seconds() - job->start_s, host = machine_peak_bytes(),
               solver = (double)workbench->backend->peak_bytes;
  report_heading(report, "In all");
  report_row(report, "Time", "%.2f s, of which reading %.2f s and starting the back end %.2f s", total_s,
             workbench->read_s, workbench->backend_s);
  report_row(report, "Peak memory", "%s for the solver, %s on the host", TEXT(solver, BYTES),
             TEXT(host, BYTES));
  report_put(report, report->root, "{s{sf sf sf} s{sI sI}}", KEY(time_s), KEY(total), total_s, KEY(read),
             workbench->read_s, KEY(backend), workbench->backend_s, KEY(peak_memory_bytes), KEY(solver),
             (json_int_t)solver, KEY(host), (json_int_t)host);
}
