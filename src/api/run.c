/* What main is to the program: it lends a job its surroundings, and takes the result. */
#include "src/job/run.h"
#include "base/machine.h"
#include "src/api/request.h"
#include "src/api/result.h"
#include "src/api/worker.h"

typedef struct {
  const char *command;
  permea_options options;
  permea_result *result;
  VolumeArray array;
  Job job;
} Call;

static Status deliver(const Job *job, void *result, Error *err) {
  return result_take_summary(result, &job->summary, err);
}

static Status perform(void *context, const Monitor *monitor, Error *err) {
  Call *call = context;
  Job *job = &call->job;
  const Command *command = NULL;
  job->start_s = machine_seconds();
  job->monitor = *monitor;
  job->copies = call->options.keep_fields ? &call->result->fields : NULL;
  TRY(request_read(call->command, &call->options, job, &call->array, &command, err));
  Status status = job_run(job, command, err);
  status = job_conclude(job, status, deliver, call->result, err);
  job_release(job);
  messages_release(&job->messages);
  return status;
}

static Status run(const char *command, const permea_options *options, permea_result *result,
                  bool *cancelled) {
  Error *err = &result->error;
  Call *call = calloc(1, sizeof *call);
  if (!call) return error_memory(err, "the job");
  call->command = command;
  call->result = result;
  Status status = request_adopt("permea_options", options, &call->options, sizeof call->options, err);
  if (status == STATUS_OK) status = worker_run(perform, call, &call->options, cancelled, err);
  free(call);
  return status;
}

permea_status permea_run(const char *command, const permea_options *options, permea_result **result) {
  _Static_assert((int)PERMEA_MACHINE_FAILURE == STATUS_MACHINE && (int)PERMEA_BAD_INPUT == STATUS_INPUT &&
                     (int)PERMEA_UNCONVERGED == STATUS_UNCONVERGED,
                 "one set of codes");
  if (!result) return PERMEA_BAD_INPUT;
  if (!(*result = calloc(1, sizeof **result))) return PERMEA_MACHINE_FAILURE;
  bool cancelled = false;
  const Status status = run(command, options, *result, &cancelled);
  if (status == STATUS_OK) (*result)->error.message[0] = '\0';
  return cancelled && status == STATUS_UNCONVERGED ? PERMEA_CANCELLED : (permea_status)status;
}

const char *permea_status_text(permea_status status) {
  static const char *const TEXTS[] = {"an answer", "a failure of the machine", "bad usage or input",
                                      "no converged answer", "cancelled"};
  return (unsigned)status <= PERMEA_CANCELLED ? TEXTS[status] : "an unknown status";
}

const char *permea_version(void) {
  return PERMEA_VERSION;
}
