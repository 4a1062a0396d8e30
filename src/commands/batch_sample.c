#include "src/commands/batch_sample.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/machine.h"
#include "io/folders.h"
#include "src/commands/table.h"
#include "src/job/run.h"

/* The version of the stamp, the "batch" member of a sample's result.json. */
enum { STAMP_FORMAT = 2 };

static uLong add_file(uLong crc, const char *path) {
  struct stat file;
  if (stat(path, &file) != 0 || S_ISDIR(file.st_mode)) return crc;
  const int64_t facts[] = {file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
  return crc32(crc, (const Bytef *)facts, sizeof facts);
}

/* A checksum of the size and date of each file of the input: a header's data and a folder's slices too. */
static Status stamp_files(const Settings *settings, uLong *crc, Error *err) {
  *crc = add_file(0, settings->input);
  if (source_of(settings->input) != SOURCE_SCAN) return STATUS_OK;
  Volume *volume = NULL;
  TRY(volume_open(settings->input, &settings->sample.scan.raw, &volume, NULL, err));
  for (int64_t i = 0; volume_file(volume, i); i++) *crc = add_file(*crc, volume_file(volume, i));
  volume_close(volume);
  return STATUS_OK;
}

static bool shapes_result(const Option *option) {
  return option->group != GROUP_GENERAL && option->group != GROUP_CHECKPOINT &&
         option->group != GROUP_FOLDER && strcmp(option->name, "backend") != 0;
}

/* All that the result depends on. The caller releases *stamp, after a failure too. */
static Status make_stamp(const Settings *settings, const char *listed, json_t **stamp, Error *err) {
  uLong files = 0;
  TRY(stamp_files(settings, &files, err));
  *stamp = json_pack("{si ss so sI s{}}", "format", STAMP_FORMAT, "version", PERMEA_VERSION, "input",
                     json_text(listed), "files", (json_int_t)files, "options");
  json_t *options = json_object_get(*stamp, "options");
  bool failed = !options;
  for (int i = 0; i < OPTION_COUNT; i++)
    if (settings->stamps[i] && shapes_result(&OPTIONS[i]))
      failed |= json_object_set_new(options, OPTIONS[i].name, json_integer(settings->stamps[i])) != 0;
  return failed ? error_memory(err, "the result") : STATUS_OK;
}

static Status set_up(Job *batch, const BatchList *list, int index, Settings *settings, json_t **stamp,
                     Error *err) {
  const BatchEntry *entry = &list->entries[index];
  *settings = batch->settings;
  settings->expectations.count = 0; /* they are of the batch's own result */
  settings->notes.count = 0;        /* batch_sample_put_notes gives them */
  if (*settings->out &&
      snprintf(settings->out, PATH_MAX, "%s",
               out_path(&batch->settings, BATCH_SAMPLES_FOLDER "/%s", entry->name).text) >= PATH_MAX)
    return error_set(err, STATUS_INPUT, "--out: the name is too long");
  TRY(batch_list_apply(list, index, settings, &batch->messages, err));
  return make_stamp(settings, sheet_cell(entry->row, list->input_column), stamp, err);
}

/* The stamped result in the sample's folder, for the caller to release; or NULL. */
static json_t *load_answer(const Settings *settings) {
  json_t *saved = *settings->out ? json_load_file(out_path(settings, RESULT_NAME).text, 0, NULL) : NULL;
  if (json_object_get(saved, KEY(batch))) return saved;
  json_decref(saved);
  return NULL;
}

/* A sample that fails leaves its folder as it was, as any run does. */
static void warn_of_earlier_answer(Job *batch, const Settings *settings) {
  json_t *earlier = load_answer(settings);
  if (earlier) messages_add(&batch->messages, MESSAGE_EARLIER_ANSWER, settings->out);
  json_decref(earlier);
}

void batch_sample_put_notes(const Job *batch, const BatchList *list, int index, Summary *summary,
                            json_t *object) {
  const SheetRow *row = list->entries[index].row;
  const Notes *given = &batch->settings.notes;
  for (const Note *note = given->items; note < given->items + given->count; note++)
    summary_put(summary, summary_object(summary, object, KEY(notes)), "{ss}", note->key, note->value);
  for (int i = 0; i < list->column_count; i++) {
    const BatchColumn *column = &list->columns[i];
    const char *cell = sheet_cell(row, i);
    if (!column->note_heading || (column->option && (!*cell || batch_list_sets(list, row, i)))) continue;
    json_t *notes = summary_object(summary, object, KEY(notes));
    if (*cell || !json_object_get(notes, column->note_heading))
      summary_put(summary, notes, "{so}", column->note_heading, json_text(cell));
  }
}

/* A changed note is not worth a solve. One that is only missing misleads nobody. */
static void warn_of_earlier_notes(Job *batch, const BatchList *list, int index, const json_t *saved,
                                  const char *folder) {
  json_t *now = json_object();
  const char *key = NULL;
  const json_t *note = NULL;
  batch_sample_put_notes(batch, list, index, &batch->summary, now);
  json_object_foreach(json_object_get(saved, KEY(notes)), key, note) {
    if (json_string_length(note) == 0 ||
        json_equal(note, json_object_get(json_object_get(now, KEY(notes)), key)))
      continue;
    messages_add(&batch->messages, MESSAGE_EARLIER_NOTES, folder, key);
    break;
  }
  json_decref(now);
}

SampleOutcome batch_sample_recall(Job *batch, const BatchList *list, int index) {
  SampleOutcome outcome = {.result = NULL};
  Settings settings;
  json_t *stamp = NULL;
  outcome.status = set_up(batch, list, index, &settings, &stamp, &outcome.error);
  if (outcome.status == STATUS_OK) {
    json_t *saved = load_answer(&settings);
    if (json_equal(json_object_get(saved, KEY(batch)), stamp) && exists_in(settings.out, "report.html"))
      outcome.result = json_incref(saved);
    if (outcome.result) warn_of_earlier_notes(batch, list, index, saved, settings.out);
    json_decref(saved);
  } else {
    warn_of_earlier_answer(batch, &settings);
  }
  json_decref(stamp);
  return outcome;
}

/* A communicator of this rank alone, which still takes its own share of the machine. */
static Comm comm_apart(const Comm *comm) {
  return (Comm){.size = 1, .local_rank = comm ? comm->local_rank : 0, .local_size = comm_local_size(comm)};
}

typedef struct {
  const Monitor *monitor; /* the batch's */
  const BatchList *list;
  int index;
} Turn;

static void show_turn(void *context, const char *task, int64_t steps, double error) {
  const Turn *turn = context;
  char label[96];
  snprintf(label, sizeof label, "%.20s (%d/%d), %s", turn->list->entries[turn->index].name, turn->index + 1,
           turn->list->count, task ? task : "");
  turn->monitor->progress(turn->monitor->context, task ? label : NULL, steps, error);
}

static Status take_result(const Job *job, void *result, Error *err) {
  (void)err;
  *(json_t **)result = json_incref(job->summary.root);
  return STATUS_OK;
}

/* Only an answer is stamped, so that any other sample is tried again. */
static Status solve(Job *job, const Job *batch, const Turn *turn, json_t *stamp, json_t **result,
                    Error *err) {
  TRY(summary_begin(&job->summary, PERMEABILITY_COMMAND.name, err));
  summary_put(&job->summary, job->summary.root, "{so}", KEY(name),
              json_text(batch_list_label(turn->list, turn->index)));
  batch_sample_put_notes(batch, turn->list, turn->index, &job->summary, job->summary.root);
  const Status status = PERMEABILITY_COMMAND.run(job, err);
  if (status == STATUS_OK) summary_put(&job->summary, job->summary.root, "{sO}", KEY(batch), stamp);
  return job_conclude(job, status, take_result, result, err);
}

/* These come too late for the sample's own result. */
static void pass_on_renamed_files(const Messages *from, Messages *to) {
  for (int64_t i = 0; i < from->count; i++) {
    const Message *message = &from->items[i];
    if (strcmp(message->code, MESSAGE_CODE(MESSAGE_FILE_RENAMED)) == 0)
      messages_add(to, message->level, message->code, "%s", message->text);
  }
}

SampleOutcome batch_sample_run(Job *batch, const BatchList *list, int index) {
  SampleOutcome outcome = {.result = NULL};
  Job *job = calloc(1, sizeof *job);
  if (!job) {
    outcome.status = error_memory(&outcome.error, "a sample");
    return outcome;
  }
  Turn turn = {&batch->monitor, list, index};
  job->monitor = (Monitor){.progress = batch->monitor.progress ? show_turn : NULL,
                           .context = &turn,
                           .interrupt = batch->monitor.interrupt};
  job->start_s = machine_seconds();
  job->command = &PERMEABILITY_COMMAND;
  job->is_in_batch = true;
  json_t *stamp = NULL;
  outcome.status = set_up(batch, list, index, &job->settings, &stamp, &outcome.error);
  Comm alone = comm_apart(batch->comm);
  job->comm = job->settings.sample.scan.comm = batch->comm ? &alone : NULL;
  if (outcome.status == STATUS_OK)
    outcome.status = solve(job, batch, &turn, stamp, &outcome.result, &outcome.error);
  json_decref(stamp);
  const bool keeps_earlier = job->out_folder.is_rerun || !outcome.result;
  job_release(job);
  pass_on_renamed_files(&job->messages, &batch->messages);
  messages_release(&job->messages);
  if (keeps_earlier) warn_of_earlier_answer(batch, &job->settings);
  free(job);
  return outcome;
}
