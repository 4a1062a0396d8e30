#include "src/job/page_file.h"

#include "io/checksum.h"

static bool wanted(const Job *job) {
  return *job->settings.out && page_exists(text_at(job->report.root, KEY(command)));
}

Status page_begin(Job *job, Error *err) {
  if (!wanted(job)) return STATUS_OK;
  const Settings *settings = &job->settings;
  const Source source = source_of(settings->input);
  job->watch.record = history_record;
  job->watch.recorder = &job->exhibits.history;
  if (source == SOURCE_GENERATED || settings->sample.scan.array || !team_leads(job->team)) return STATUS_OK;
  Checksum checksum;
  TRY(checksum_input(settings->input, source == SOURCE_SCAN ? &settings->sample.scan.raw : NULL,
                     job->watch.interrupt, &checksum, err));
  report_put(&job->report, job->report.root, "{ss? sI}", KEY(input_sha256),
             *checksum.hex ? checksum.hex : NULL, KEY(input_files), (json_int_t)checksum.files);
  return STATUS_OK;
}

Status page_add_axis(Job *job, const Sample *sample, Faces faces, const Permeability *result, Error *err) {
  if (!wanted(job)) return STATUS_OK;
  Field bare = {.pore = sample->pore, .faces = faces, .voxel_m = sample->voxel_m};
  memcpy(bare.corner_m, sample->corner_m, sizeof bare.corner_m);
  return exhibits_add_axis(&job->exhibits, result->field.values ? &result->field : &bare, err);
}

Status page_add_point(Job *job, const Sweep *sweep, int number, Error *err) {
  if (!wanted(job)) return STATUS_OK;
  Field field = sweep_field(sweep);
  if (number == 0) field.values = NULL;
  return exhibits_add_point(&job->exhibits, &field, number, err);
}

Status page_save(Job *job, Error *err) {
  if (!wanted(job) || !team_leads(job->team)) return STATUS_OK;
  const Page page = {job->report.root, &job->exhibits, &job->settings.sample, job->settings.flags};
  return page_write(&page, job->settings.out, err);
}
