#include "src/job/report_file.h"

#include "io/checksum.h"

static bool wanted(const Job *job) {
  return *job->settings.out && report_exists(job->command->name);
}

Status report_begin(Job *job, Error *err) {
  if (!wanted(job)) return STATUS_OK;
  const Settings *settings = &job->settings;
  const Source source = source_of(settings->input);
  job->monitor.record = history_record;
  job->monitor.recorder = &job->plot_data.history;
  if (source == SOURCE_GENERATED || settings->sample.scan.array || !comm_is_leader(job->comm))
    return STATUS_OK;
  Checksum checksum;
  TRY(checksum_input(settings->input, source == SOURCE_SCAN ? &settings->sample.scan.raw : NULL,
                     job->monitor.interrupt, &checksum, err));
  summary_put(&job->summary, job->summary.root, "{ss? sI}", KEY(input_sha256),
              *checksum.hex ? checksum.hex : NULL, KEY(input_files), (json_int_t)checksum.files);
  return STATUS_OK;
}

Status report_add_axis(Job *job, const Sample *sample, Faces faces, const Permeability *result, Error *err) {
  if (!wanted(job)) return STATUS_OK;
  Field bare = {.pore = sample->medium.pore, .faces = faces, .voxel_m = sample->medium.voxel_m};
  memcpy(bare.corner_m, sample->medium.corner_m, sizeof bare.corner_m);
  return plot_data_add_axis(&job->plot_data, result->field.values ? &result->field : &bare, err);
}

Status report_add_point(Job *job, const Sweep *sweep, int number, Error *err) {
  if (!wanted(job)) return STATUS_OK;
  Field field = sweep_field(sweep);
  if (number == 0) field.values = NULL;
  return plot_data_add_point(&job->plot_data, &field, number, err);
}

Status report_save(Job *job, Error *err) {
  if (!wanted(job) || !comm_is_leader(job->comm)) return STATUS_OK;
  const Report report = {job->summary.root, &job->plot_data, &job->settings.sample, job->settings.flags};
  return report_write(&report, job->settings.out, err);
}
