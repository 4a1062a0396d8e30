#include "src/job/serialise.h"

#include <stdlib.h>

static void lack_memory(const Archive *archive) {
  Error err;
  archive_fail(archive, error_memory(&err, "the checkpoint"), &err);
}

/* The root's members that the stage has added or changed. */
static void save_summary(const Archive *archive, const JobStage *stage) {
  Summary *summary = stage->summary;
  json_t *changes = json_object(), *value = NULL;
  const char *key = NULL;
  bool whole = stage->before && fflush(summary->rows) == 0;
  json_object_foreach(summary->root, key, value) {
    if (!json_equal(value, json_object_get(stage->before, key)))
      whole &= json_object_set(changes, key, value) == 0;
  }
  char *text = whole && !summary->failed ? json_print(changes, JSON_COMPACT) : NULL;
  if (text) {
    archive_text(archive, "json", text);
    archive_text(archive, "rows", summary->text + stage->first_row);
  } else {
    lack_memory(archive);
  }
  free(text);
  json_decref(changes);
}

static void load_summary(const Archive *archive, Summary *summary) {
  char *changes = archive_text(archive, "json", NULL), *rows = archive_text(archive, "rows", NULL);
  if (changes && rows)
    summary->failed |= json_object_update_new(summary->root, json_loads(changes, 0, NULL)) != 0 ||
                       fputs(rows, summary->rows) == EOF;
  free(changes);
  free(rows);
}

static void serialise_job_stage(const Archive *archive, void *context) {
  JobStage *stage = context;
  if (archive->loading) load_summary(archive, stage->summary);
  else save_summary(archive, stage);
  ARCHIVE_INDEX(archive, "status", stage->status, STATUS_UNCONVERGED);
  archive_chars(archive, "message", stage->error.message, sizeof stage->error.message);
  if (stage->serialise) stage->serialise(archive, stage->context);
}

bool job_stage_begin(Job *job, JobStage *stage) {
  stage->inner = (Stage){stage->name, serialise_job_stage, .context = stage};
  stage->summary = &job->summary;
  stage->before = job->monitor.checkpointer ? json_deep_copy(job->summary.root) : NULL;
  stage->first_row = ftell(job->summary.rows);
  return stage_begin(job->monitor.checkpointer, &stage->inner);
}

Status job_stage_end(JobStage *stage, Status status, Error *err) {
  if (status == STATUS_UNCONVERGED) {
    stage->status = status;
    stage->error = *err;
    status = STATUS_OK;
  }
  status = stage_end(&stage->inner, status, err);
  json_decref(stage->before);
  TRY(status);
  if (stage->status != STATUS_OK) *err = stage->error;
  return stage->status;
}

void serialise_messages(const Archive *archive, void *context) {
  const LaterMessages *later = context;
  const int count = archive_index(archive, "count", (int)(later->messages->count - later->first), INT_MAX);
  for (int i = 0; i < count && archive->checkpointer->status == STATUS_OK; i++) {
    const Archive place = archive_within(archive, "%d", i);
    Message message = archive->loading ? (Message){0} : later->messages->items[later->first + i];
    ARCHIVE_INDEX(&place, "level", message.level, LEVEL_WARNING);
    archive_chars(&place, "code", message.code, sizeof message.code);
    char *loaded = archive_text(&place, "text", message.text);
    if (loaded) messages_add(later->messages, message.level, message.code, "%s", loaded);
    free(loaded);
  }
}

void serialise_flow_files(const Archive *archive, void *context) {
  FlowFiles *files = context;
  archive_chars(archive, "field", files->field.text, sizeof files->field.text);
  archive_chars(archive, "lines", files->lines.text, sizeof files->lines.text);
  TravelTimes *travel_times = &files->travel_times;
  ARCHIVE(archive, "count", travel_times->count);
  ARCHIVE(archive, "arrived", travel_times->arrived);
  ARCHIVE(archive, "returned", travel_times->returned);
  ARCHIVE(archive, "tortuosity", travel_times->tortuosity);
  ARCHIVE(archive, "tortuosity_error", travel_times->tortuosity_error);
  ARCHIVE_ARRAY(archive, "percentiles_s", travel_times->percentiles_s);
  ARCHIVE(archive, "mean_s", travel_times->mean_s);
  ARCHIVE(archive, "pore_volume_s", travel_times->pore_volume_s);
}
