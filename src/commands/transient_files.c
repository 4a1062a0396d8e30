#include "src/commands/transient_files.h"

#include <stdlib.h>

#include "io/sheet.h"
#include "io/vtk/collection.h"

const char *const COLUMN_NAMES[COLUMN_COUNT] = {"time", "energy", "dissipation", "enstrophy",
                                                "drag", "lift",   "inflow",      "outflow"};
const char *const LINE_NAMES[2][3] = {{"vertical", "y", "u"}, {"horizontal", "x", "v"}};

Status transient_save_series(const Job *job, const TransientRun *run, Error *err) {
  if (!job_writes(job)) return STATUS_OK;
  SheetWriter sheet;
  TRY(sheet_begin(&sheet, out_path(&job->settings, "series.csv").text, err));
  for (int column = 0; column < run_columns(run); column++) sheet_put_text(&sheet, COLUMN_NAMES[column]);
  sheet_end_row(&sheet);
  for (int row = 0; row < run->time_series.rows; row++) {
    for (int column = 0; column < run_columns(run); column++)
      sheet_put_number(&sheet, run->time_series.columns[column][row]);
    sheet_end_row(&sheet);
  }
  return sheet_finish(&sheet, err);
}

static CollectionEntry frame_entry(const TimeSeries *time_series, int frame) {
  const FieldOptions plan = {.slabs = (int)time_series->frame_slabs[frame]};
  CollectionEntry entry = {.time = time_series->frame_times[frame]};
  snprintf(entry.file, sizeof entry.file, "flow_%04d.%s", frame, field_extension(&plan));
  return entry;
}

static Status save_index(const Job *job, const TimeSeries *time_series, Error *err) {
  CollectionEntry *entries = calloc((size_t)time_series->frames, sizeof *entries);
  if (!entries) return error_memory(err, "the index of the fields");
  for (int frame = 0; frame < time_series->frames; frame++) entries[frame] = frame_entry(time_series, frame);
  const Status status =
      vtk_write_collection(entries, time_series->frames, out_path(&job->settings, "flow.pvd").text, err);
  free(entries);
  return status;
}

Status transient_save_frame(const Job *job, TransientRun *run, Error *err) {
  if (!transient_has_frames(job)) return transient_save_series(job, run, err);
  TimeSeries *time_series = &run->time_series;
  const Field field = run_field(run);
  FieldOptions plan;
  TRY(field_plan(job->settings.paraview.field, &field, &plan, err));
  time_series->frame_times[time_series->frames] = time_series_last(time_series, COLUMN_TIME);
  time_series->frame_slabs[time_series->frames] = plan.slabs;
  const OutPath path = out_path(&job->settings, "%s", frame_entry(time_series, time_series->frames).file);
  TRY(field_write(&field, &plan, path.text, monitor_work(&job->monitor, "writing the field"), err));
  time_series->frames++;
  if (job_writes(job)) TRY(save_index(job, time_series, err));
  return transient_save_series(job, run, err);
}

Status transient_save_lines(const Job *job, const Metrics *metrics, Error *err) {
  const CentreLine *lines = metrics->lines;
  if (!job_writes(job) || lines->count == 0) return STATUS_OK;
  SheetWriter sheet;
  TRY(sheet_begin(&sheet, out_path(&job->settings, "centre_lines.csv").text, err));
  for (int k = 0; k < 2; k++) sheet_put_headings(&sheet, "%s,%s", LINE_NAMES[k][1], LINE_NAMES[k][2]);
  sheet_end_row(&sheet);
  for (int i = 0; i < lines->count; i++) {
    for (int k = 0; k < 2; k++)
      sheet_put_numbers(&sheet, (double[]){lines[k].at[i], lines[k].velocity[i]}, 2);
    sheet_end_row(&sheet);
  }
  return sheet_finish(&sheet, err);
}
