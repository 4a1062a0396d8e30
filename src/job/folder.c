#include "src/job/folder.h"

#include <unistd.h>

#include "io/atomic_file.h"
#include "io/folders.h"
#include "src/job/report_file.h"
#include "src/job/resume.h"

/* The input's own name, wherever it lies and however its path is spelt. */
static RunName name_run(const char *command, const char *input) {
  g_autofree char *path = g_canonicalize_filename(input, NULL), *name = g_path_get_basename(path),
                  *text = g_utf8_make_valid(name, -1);
  RunName run;
  g_strlcpy(run.command, command, sizeof run.command);
  g_strlcpy(run.input, *input ? g_strdelimit(text, "\r\n", ' ') : "", sizeof run.input);
  return run;
}

static bool is_batch(const RunName *run) {
  return strcmp(run->command, "batch") == 0;
}

static RunEnd end_of_solve(const json_t *solve) {
  if (text_is(solve, KEY(stop_reason), stop_name(STOP_INTERRUPTED))) return RUN_UNFINISHED;
  const bool gave_up = text_is(solve, KEY(stop_reason), stop_name(STOP_STEP_LIMIT)) ||
                       text_is(solve, KEY(stop_reason), stop_name(STOP_DIVERGED));
  return gave_up ? RUN_UNCONVERGED : RUN_ANSWERED;
}

/* A list of format 1 says neither whose its files are nor how the run ended, but its result.json does. */
static void learn_from_result(const Job *job, FileList *list) {
  json_t *result = json_load_file(out_path(&job->settings, RESULT_NAME).text, 0, NULL), *solve = NULL;
  if (exists_in(job->settings.out, RESULT_NAME)) list->end = end_of_solve(result);
  if (result)
    list->run = name_run(text_at(result, KEY(command)),
                         text_at(result, json_object_get(result, KEY(input)) ? KEY(input) : KEY(flow)));
  const char *axis = NULL;
  size_t i = 0;
  json_object_foreach(json_object_get(result, KEY(axes)), axis, solve) {
    list->end = MIN(list->end, end_of_solve(solve));
  }
  json_array_foreach(json_object_get(result, KEY(points)), i, solve) {
    list->end = MIN(list->end, end_of_solve(solve));
  }
  json_decref(result);
}

static bool saves_checkpoints(const Job *job, const RunName *run) {
  return job->command->groups & IN(GROUP_CHECKPOINT) && !is_batch(run);
}

/* A killed run of format 1 left no name, so it may be that of any command that takes long. A batch is the
 * same command on the same list, whichever inputs its rows name now. */
static bool is_same_run(const Job *job, const RunName *run, const RunName *earlier) {
  if (!*earlier->command) return saves_checkpoints(job, run);
  return strcmp(run->command, earlier->command) == 0 &&
         (job->is_in_batch || !*earlier->input || strcmp(run->input, earlier->input) == 0);
}

static Status check_owner(const Job *job, const RunName *run, Error *err) {
  const RunName *earlier = &job->out_folder.list.run;
  if (job->settings.overwrite || !out_folder_holds_run(&job->out_folder) || is_same_run(job, run, earlier))
    return STATUS_OK;
  return error_set(err, STATUS_INPUT,
                   "%s holds the results of %s%s%s; choose another --out, or add --overwrite to replace them",
                   job->settings.out, *earlier->command ? earlier->command : "another run",
                   *earlier->input ? " " : "", earlier->input);
}

static Status check_checkpoint(const Job *job, const RunName *run, Error *err) {
  const Settings *settings = &job->settings;
  if (!settings->overwrite) TRY(resume_check_replacing(settings, err));
  if (job->out_folder.list.checkpoint != SAVED_BY_NONE || !saves_checkpoints(job, run) ||
      settings->checkpoint_s == CHECKPOINT_OFF || !exists_in(settings->out, CHECKPOINT_NAME))
    return STATUS_OK;
  return error_set(
      err, STATUS_INPUT,
      "%s is in the way of this run's checkpoint; move it, choose another --out, or add --resume "
      "to carry on from it",
      out_path(settings, CHECKPOINT_NAME).text);
}

static Status take_folder(Job *job, Error *err) {
  FileList *list = &job->out_folder.list;
  const RunName run = name_run(job->command->name, job->settings.input);
  TRY(out_folder_open(&job->out_folder, job->settings.out, &job->messages, err));
  if (list->format == 1) learn_from_result(job, list);
  /* A batch solves an answered sample only if its options or files have changed since that checkpoint. */
  if (job->is_in_batch && list->end == RUN_ANSWERED && list->checkpoint == SAVED_BY_RUN)
    job->settings.resume = false;
  const bool resumes = saves_checkpoints(job, &run) && resume_continues(&job->settings);
  if (!resumes) TRY(check_checkpoint(job, &run, err));
  /* A checkpoint's fingerprint knows its run better than a name does. */
  if (!resumes || list->checkpoint == SAVED_BY_NONE) TRY(check_owner(job, &run, err));
  return out_folder_begin(&job->out_folder, &run, resumes, err);
}

Status job_open_folder(Job *job, Error *err) {
  if (!*job->settings.out) return STATUS_OK;
  TRY(comm_agree(job->comm, comm_is_leader(job->comm) ? take_folder(job, err) : STATUS_OK, err));
  const bool is_rerun = comm_max(job->comm, job->out_folder.is_rerun) > 0;
  if (!comm_is_leader(job->comm)) out_folder_join(&job->out_folder, job->settings.out, is_rerun);
  return STATUS_OK;
}

static void clear_samples(const Settings *settings) {
  const OutPath samples = out_path(settings, BATCH_SAMPLES_FOLDER);
  g_autoptr(GDir) names = g_dir_open(samples.text, 0, NULL);
  for (const char *name = NULL; names && (name = g_dir_read_name(names));) {
    g_autofree char *folder = path_in(samples.text, name);
    if (!g_file_test(folder, G_FILE_TEST_IS_SYMLINK)) out_folder_clear(folder);
  }
  rmdir(samples.text);
}

Status job_commit(Job *job, RunEnd end, Error *err) {
  const RunName *owner = &job->out_folder.list.run;
  const bool held_batch = is_batch(owner);
  TRY(out_folder_commit(&job->out_folder, end, &job->messages, err));
  if (held_batch && !is_batch(owner)) clear_samples(&job->settings);
  return STATUS_OK;
}

static RunEnd end_of(const Job *job, Status status) {
  if (job->was_interrupted) return RUN_UNFINISHED;
  if (status == STATUS_OK || job->has_answers) return RUN_ANSWERED;
  return status == STATUS_UNCONVERGED ? RUN_UNCONVERGED : RUN_FAILED;
}

Status job_save(Job *job, Status status, Error *err) {
  if (!job_writes(job)) return STATUS_OK;
  TRY(atomic_write_text(out_path(&job->settings, RESULT_NAME).text, job->summary.json, err));
  const Status reported = report_save(job, err);
  if (reported == STATUS_OK) return job_commit(job, end_of(job, status), err);
  /* A batch would skip a sample that has its result, and so never write the report. */
  if (!job->is_in_batch) job_commit(job, RUN_FAILED, &(Error){""});
  return reported;
}

void job_tell_of_waiting_files(const Job *job, Error *err) {
  if (!out_folder_has_waiting(&job->out_folder)) return;
  if (job->out_folder.is_rerun && exists_in(job->settings.out, RESULT_NAME))
    error_format(err, "%s; %s keeps its earlier results, and this run's files are in %s", err->message,
                 job->settings.out, job->out_folder.work);
  else error_format(err, "%s; some of this run's files are in %s", err->message, job->out_folder.work);
}
