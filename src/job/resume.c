#include "src/job/resume.h"

#include <unistd.h>

#include "base/machine.h"
#include "src/job/describe.h"
#include "src/job/fingerprint.h"

bool resume_continues(const Settings *settings) {
  return settings->resume && access(out_path(settings, CHECKPOINT_NAME).text, F_OK) == 0;
}

/* Replacing it may be a slip, which must not cost much. */
Status resume_check_replacing(const Settings *settings, Error *err) {
  const OutPath path = out_path(settings, CHECKPOINT_NAME);
  const double time_s = checkpoint_unfinished_s(path.text);
  if (time_s < CHECKPOINT_USUAL_S) return STATUS_OK;
  return error_set(
      err, STATUS_INPUT,
      "%s holds %s of an unfinished run; add --resume to its command to carry on, or --overwrite "
      "to start again",
      path.text, TEXT(time_s, TIME));
}

static Status refuse(const Resumable *work, Status status, Error *err) {
  if (status != STATUS_INPUT) return status;
  return error_set(err, status, "cannot resume from %s: %s; %s to start again, or choose another --out",
                   work->path.text, err->message,
                   checkpoint_is_complete(&work->checkpoint) ? "leave out --resume" : "delete it");
}

static Status load(Resumable *work, json_t *fingerprint, Error *err) {
  Checkpoint *checkpoint = &work->checkpoint;
  TRY(checkpoint_load(checkpoint, err));
  TRY(fingerprint_compare(work->job->command, checkpoint_fingerprint(checkpoint), fingerprint, err));
  return checkpoint_verify(checkpoint, err);
}

static Status take_up(Resumable *work, const Sample *sample, Error *err) {
  Job *job = work->job;
  work->resumed = comm_max(job->comm, comm_is_leader(job->comm) && resume_continues(&job->settings)) > 0;
  json_t *fingerprint = fingerprint_take(job, sample);
  if (!fingerprint) return error_memory(err, "the checkpoint");
  Status status = sample ? fingerprint_add_thresholds(&job->settings, sample, fingerprint, err) : STATUS_OK;
  if (status == STATUS_OK && work->resumed) status = refuse(work, load(work, fingerprint, err), err);
  if (status == STATUS_OK && json_object_update(checkpoint_fingerprint(&work->checkpoint), fingerprint) != 0)
    status = error_memory(err, "the checkpoint");
  json_decref(fingerprint);
  return status;
}

static void tell_start(const Resumable *work) {
  Job *job = work->job;
  if (!job->settings.resume) return;
  if (!work->resumed) messages_add(&job->messages, MESSAGE_NO_CHECKPOINT, work->path.text);
  else if (checkpoint_is_complete(&work->checkpoint))
    messages_add(&job->messages, MESSAGE_ALREADY_FINISHED, job->settings.out);
  else
    messages_add(&job->messages, MESSAGE_RESUMED, work->path.text,
                 TEXT(machine_seconds() - work->checkpoint.origin_s, TIME));
  job_announce(job);
}

static Status prepare(Resumable *work, const Sample *sample, Error *err) {
  Job *job = work->job;
  const Settings *settings = &job->settings;
  if (!*settings->out)
    return settings->resume
               ? error_set(err, STATUS_INPUT, "--resume needs the --out folder of the run to carry on")
               : STATUS_OK;

  if (!settings->resume && settings->checkpoint_s == CHECKPOINT_OFF) return STATUS_OK;
  const CheckpointPlan plan = {
      job->comm,      work->path.text, settings->checkpoint_s,
      &job->messages, job->announce,   monitor_work(&job->monitor, "saving a checkpoint")};
  TRY(checkpoint_build(&plan, &work->checkpoint, err));
  TRY(take_up(work, sample, err));
  tell_start(work);
  Checkpointer *checkpointer = job->monitor.checkpointer = &work->checkpoint.checkpointer;
  work->later = (LaterMessages){&job->messages, job->messages.count};
  work->states[0] = (SavedState){"notices", serialise_messages, .context = &work->later};
  work->states[1] = (SavedState){"exhibits", serialise_plot_data, job, .loads_last = true};
  for (int i = 0; i < 2; i++) TRY(refuse(work, saved_state_begin(checkpointer, &work->states[i], err), err));
  return STATUS_OK;
}

bool resume_begin(Job *job, const Sample *sample, Resumable *work) {
  *work = (Resumable){job, out_path(&job->settings, CHECKPOINT_NAME), .stage.name = "run"};
  work->status = prepare(work, sample, &work->error);
  return work->status == STATUS_OK && job_stage_begin(job, &work->stage);
}

/* An interrupt leaves the run unfinished even if every solve that began has converged. */
static Status tell_interrupt(const Resumable *work, Status status, Error *err) {
  const Checkpoint *checkpoint = &work->checkpoint;
  work->job->was_interrupted = true;
  if (status == STATUS_OK) error_format(err, "the run was interrupted");
  if (!checkpoint->exists)
    return error_set(err, STATUS_UNCONVERGED, "%s; %s", err->message,
                     !*work->job->settings.out
                         ? "with --out DIR it would have saved a checkpoint, for --resume"
                         : "no checkpoint was saved");
  return error_set(err, STATUS_UNCONVERGED, "%s; add --resume to carry on from %s%s", err->message,
                   checkpoint->is_current ? "" : "the earlier ", work->path.text);
}

/* What stays of a finished run's checkpoint is its summary, so that a job that is queued again solves
 * nothing.
 */
static Status finish(Resumable *work, Status status, Error *err) {
  Job *job = work->job;
  Checkpoint *checkpoint = &work->checkpoint;
  const Checkpointer *checkpointer = job->monitor.checkpointer;
  const bool ended = status == STATUS_OK || status == STATUS_UNCONVERGED;
  if (checkpointer && ended) checkpoint_arrive(checkpoint);
  if (checkpointer && checkpointer->status != STATUS_OK) {
    *err = checkpointer->error;
    job->has_partial_result = false;
    return refuse(work, checkpointer->status, err);
  }
  if (!ended) return status;
  if (!checkpointer)
    return status != STATUS_OK && monitor_interrupted(&job->monitor) ? tell_interrupt(work, status, err)
                                                                     : status;
  if (!checkpointer->stopped && !work->stage.inner.was_loaded && (checkpoint->exists || job->settings.resume))
    checkpoint_save(checkpoint);
  if (checkpoint->exists)
    summary_put(&job->summary, job->summary.root, "{s{sb si sI sf}}", KEY(checkpoint), KEY(resumed),
                work->resumed, KEY(writes), checkpoint->writes, KEY(largest_bytes),
                (json_int_t)checkpoint->most_bytes, KEY(longest_write_s), checkpoint->longest_s);
  return checkpointer->stopped ? tell_interrupt(work, status, err) : status;
}

Status resume_end(Resumable *work, Status status, Error *err) {
  if (work->status == STATUS_OK) status = finish(work, job_stage_end(&work->stage, status, err), err);
  else status = error_set(err, work->status, "%s", work->error.message);
  work->job->monitor.checkpointer = NULL;
  checkpoint_release(&work->checkpoint);
  return status;
}
