#include <stdlib.h>

#include "base/machine.h"
#include "io/paths.h"
#include "src/commands/batch_fits.h"
#include "src/commands/batch_table.h"
#include "src/commands/table.h"

#define TABLE_NAME "batch.csv"

/* To write the table takes longer the longer the list is. So it is written this many times in all, and
 * besides whenever the samples since have taken this many times as long as it does. */
enum { TABLE_WRITES = 50, WORK_PER_WRITE = 20 };

typedef struct {
  Job *job;
  BatchList list;
  json_t *records; /* one for each entry of the list */
  int unsaved;     /* the samples that have ended since the table was written */
  double due_s;    /* on machine_seconds' clock */
} Batch;

static void note(Batch *batch, int index, SampleOutcome outcome, const char *done) {
  batch_record(batch->job, json_array_get(batch->records, (size_t)index), &batch->list, index, &outcome,
               done);
  json_decref(outcome.result);
}

static int count_with(const Batch *batch, const char *status) {
  int count = 0;
  for (int i = 0; i < batch->list.count; i++)
    count += batch_record_is(json_array_get(batch->records, (size_t)i), status);
  return count;
}

static Status save_table(const Batch *batch, Error *err) {
  const Job *job = batch->job;
  if (job->summary.failed) return error_memory(err, "the result");
  if (!job_writes(job)) return STATUS_OK;
  return batch_table_save(out_path(&job->settings, TABLE_NAME).text, batch->records, err);
}

static Status save_table_if_due(Batch *batch, Error *err) {
  double clock = machine_seconds();
  if (batch->unsaved == 0 || (batch->unsaved * TABLE_WRITES < batch->list.count && clock < batch->due_s))
    return STATUS_OK;
  TRY(save_table(batch, err));
  batch->due_s = machine_seconds() + WORK_PER_WRITE * machine_lap(&clock);
  batch->unsaved = 0;
  return STATUS_OK;
}

/* The ranks take the pending samples in turn. Marks in `mine` the places of those that this one has run. */
static Status run_pending(Batch *batch, json_t *mine, Error *err) {
  Job *job = batch->job;
  const Monitor own = {.interrupt = job->monitor.interrupt};
  for (int i = 0, turn = 0; i < batch->list.count && !monitor_interrupted(&own); i++) {
    json_t *record = json_array_get(batch->records, (size_t)i);
    if (!batch_record_is(record, "pending") || turn++ % comm_size(job->comm) != comm_rank(job->comm))
      continue;
    TRY(save_table_if_due(batch, err));
    note(batch, i, batch_sample_run(job, &batch->list, i), "done");
    batch->unsaved++;
    job->summary.failed |= json_array_append_new(mine, json_pack("[iO]", i, record)) != 0;
  }
  return STATUS_OK;
}

/* Gives every rank the records that the others made. */
static Status share_records(Batch *batch, const json_t *mine, Error *err) {
  Job *job = batch->job;
  char *text = json_print(mine, RESULT_STYLE);
  void *all = NULL;
  int64_t length = 0;
  const Status status = text ? comm_gather(job->comm, text, (int64_t)strlen(text) + 1, 1, &all, &length, err)
                             : error_memory(err, "the result");
  for (const char *part = all; status == STATUS_OK && part < (char *)all + length; part += strlen(part) + 1) {
    json_t *pairs = json_loads(part, 0, NULL);
    job->summary.failed |= !pairs;
    for (size_t k = 0; k < json_array_size(pairs); k++) {
      const json_t *pair = json_array_get(pairs, k);
      const size_t index = (size_t)json_integer_value(json_array_get(pair, 0));
      job->summary.failed |= json_array_set(batch->records, index, json_array_get(pair, 1)) != 0;
    }
    json_decref(pairs);
  }
  free(text);
  free(all);
  return status;
}

static void describe(const Batch *batch) {
  Summary *summary = &batch->job->summary;
  const Settings *settings = &batch->job->settings;
  summary_heading(summary, "Batch %s", settings->input);
  batch_table_print(summary, batch->records);
  summary_heading(summary, "In all");
  summary_row(summary, "Samples", "%d done, %d skipped, %d failed, %d unconverged, %d pending",
              count_with(batch, "done"), count_with(batch, "skipped"), count_with(batch, "failed"),
              count_with(batch, "unconverged"), count_with(batch, "pending"));
  batch_fits_describe(summary, &batch->list, batch->records);
  if (*settings->out) summary_row(summary, "Table", "%s", out_path(settings, TABLE_NAME).text);
}

/* The gravest outcome of any sample, with the first such sample's message. */
static Status sum_up(const Batch *batch, Error *err) {
  const int left = batch->list.count - count_with(batch, "done") - count_with(batch, "skipped");
  if (count_with(batch, "pending") > 0)
    return error_set(err, STATUS_UNCONVERGED, "the batch was interrupted with %d of %d samples left; %s",
                     left, batch->list.count,
                     *batch->job->settings.out ? "run it again with --resume to go on"
                                               : "with --out, a rerun would go on from here");
  for (Status status = STATUS_MACHINE; status <= STATUS_UNCONVERGED; status++)
    for (size_t i = 0; i < json_array_size(batch->records); i++) {
      const json_t *record = json_array_get(batch->records, i);
      if (json_integer_value(json_object_get(record, KEY(exit_status))) != status) continue;
      return error_set(err, status, "%d of %d samples gave no answer; %s: %s", left, batch->list.count,
                       text_at(record, KEY(name)), text_at(record, KEY(error)));
    }
  return STATUS_OK;
}

static Status open_folder(Job *job, Error *err) {
  const Settings *settings = &job->settings;
  if (*settings->out && same_file(settings->input, out_path(settings, TABLE_NAME).text))
    return error_set(
        err, STATUS_INPUT,
        "the table of results would take the place of the list, %s; rename the list, or choose another --out",
        settings->input);
  return job_open_folder(job, err);
}

static Status run_list(Batch *batch, Error *err) {
  Job *job = batch->job;
  Summary *summary = &job->summary;
  summary_put(summary, summary->root, "{so}", KEY(input), json_text(job->settings.input));
  batch->records = summary_array(summary, summary->root, KEY(samples));
  TRY(open_folder(job, err));
  for (int i = 0; i < batch->list.count; i++) {
    summary_append(summary, batch->records);
    note(batch, i, batch_sample_recall(job, &batch->list, i), "skipped");
  }
  TRY(save_table(batch, err));
  /* The table of an unfinished batch has nothing that this one lacks. */
  if (strcmp(job->out_folder.list.run.command, BATCH_COMMAND.name) == 0)
    TRY(job_commit(job, RUN_UNFINISHED, err));
  comm_sum(job->comm, 0); /* no rank may write a result while another still looks for it */
  job_announce(job);
  json_t *mine = json_array();
  Status status = run_pending(batch, mine, err);
  if (status == STATUS_OK && comm_size(job->comm) > 1) status = share_records(batch, mine, err);
  json_decref(mine);
  if (status == STATUS_OK) status = save_table(batch, err);
  describe(batch);
  job->has_partial_result = true;
  TRY(status);
  const int answers = count_with(batch, "done") + count_with(batch, "skipped");
  job->has_answers = answers > 0;
  job->was_interrupted = answers < batch->list.count && monitor_interrupted(&job->monitor);
  return sum_up(batch, err);
}

static Status run(Job *job, Error *err) {
  Batch batch = {.job = job};
  Status status = batch_list_read(job->settings.input, PERMEABILITY_GROUPS & ~IN(GROUP_GENERAL), &batch.list,
                                  &job->messages, err);
  if (status == STATUS_OK) status = run_list(&batch, err);
  batch_list_release(&batch.list);
  return status;
}

const Command BATCH_COMMAND = {
    "batch",
    "LIST.csv",
    "the permeability of each sample in a list, as one table",
    "  permea batch plugs.csv --axis z --out tray\n\n"
    "The options hold for every sample, unless its row in the list has its own:\n"
    "  name,input,voxel-size,threshold\n  A1,scans/a1.tif,4.2um,otsu\n  A2,scans/a2.tif,3.9um,63\n",
    PERMEABILITY_GROUPS,
    true,
    run};
