#include "src/job/saved.h"

#include <stdlib.h>

static void lack_memory(const Archive *archive) {
  Error err;
  archive_fail(archive, error_memory(&err, "the checkpoint"), &err);
}

/* The root's members that the chapter has added or changed. */
static void save_report(const Archive *archive, const Chapter *chapter) {
  Report *report = chapter->report;
  json_t *changes = json_object(), *value = NULL;
  const char *key = NULL;
  bool whole = chapter->before && fflush(report->rows) == 0;
  json_object_foreach(report->root, key, value) {
    if (!json_equal(value, json_object_get(chapter->before, key)))
      whole &= json_object_set(changes, key, value) == 0;
  }
  char *text = whole && !report->failed ? json_print(changes, JSON_COMPACT) : NULL;
  if (text) {
    archive_text(archive, "json", text);
    archive_text(archive, "rows", report->text + chapter->first_row);
  } else {
    lack_memory(archive);
  }
  free(text);
  json_decref(changes);
}

static void load_report(const Archive *archive, Report *report) {
  char *changes = archive_text(archive, "json", NULL), *rows = archive_text(archive, "rows", NULL);
  if (changes && rows)
    report->failed |= json_object_update_new(report->root, json_loads(changes, 0, NULL)) != 0 ||
                      fputs(rows, report->rows) == EOF;
  free(changes);
  free(rows);
}

static void transfer_chapter(const Archive *archive, void *context) {
  Chapter *chapter = context;
  if (archive->loading) load_report(archive, chapter->report);
  else save_report(archive, chapter);
  ARCHIVE_INDEX(archive, chapter, status, STATUS_UNCONVERGED);
  archive_chars(archive, "message", chapter->error.message, sizeof chapter->error.message);
  if (chapter->transfer) chapter->transfer(archive, chapter->context);
}

bool chapter_begin(Job *job, Chapter *chapter) {
  chapter->leg = (Leg){chapter->name, transfer_chapter, .context = chapter};
  chapter->report = &job->report;
  chapter->before = job->watch.keeper ? json_deep_copy(job->report.root) : NULL;
  chapter->first_row = ftell(job->report.rows);
  return leg_begin(job->watch.keeper, &chapter->leg);
}

Status chapter_end(Chapter *chapter, Status status, Error *err) {
  if (status == STATUS_UNCONVERGED) {
    chapter->status = status;
    chapter->error = *err;
    status = STATUS_OK;
  }
  status = leg_end(&chapter->leg, status, err);
  json_decref(chapter->before);
  TRY(status);
  if (chapter->status != STATUS_OK) *err = chapter->error;
  return chapter->status;
}

void transfer_messages(const Archive *archive, void *context) {
  const LaterMessages *later = context;
  const int count = archive_index(archive, "count", (int)(later->messages->count - later->first), INT_MAX);
  for (int i = 0; i < count && archive->keeper->status == STATUS_OK; i++) {
    const Archive place = archive_within(archive, "%d", i);
    Message message = archive->loading ? (Message){0} : later->messages->items[later->first + i];
    ARCHIVE_INDEX(&place, &message, level, LEVEL_WARNING);
    archive_chars(&place, "code", message.code, sizeof message.code);
    char *loaded = archive_text(&place, "text", message.text);
    if (loaded) messages_add(later->messages, message.level, message.code, "%s", loaded);
    free(loaded);
  }
}

void transfer_flow_files(const Archive *archive, void *context) {
  FlowFiles *files = context;
  archive_chars(archive, "field", files->field.text, sizeof files->field.text);
  archive_chars(archive, "lines", files->lines.text, sizeof files->lines.text);
  Transit *transit = &files->transit;
  ARCHIVE(archive, transit, count);
  ARCHIVE(archive, transit, arrived);
  ARCHIVE(archive, transit, returned);
  ARCHIVE(archive, transit, tortuosity);
  ARCHIVE(archive, transit, tortuosity_error);
  ARCHIVE_ARRAY(archive, transit, percentiles_s);
  ARCHIVE(archive, transit, mean_s);
  ARCHIVE(archive, transit, pore_volume_s);
}
