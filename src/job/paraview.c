/* The files of each flow. The solid and the script are in paraview_scene.c. */
#include "src/job/paraview.h"

#include "src/output/lines_file.h"

/* Below this share of lines, their figures may mislead. */
#define ENOUGH_ARRIVE 0.98

static FileName flow_name(const char *stem, const Field *field, int point, const char *extension) {
  const char axis = "xyz"[field->faces.axis];
  FileName name;
  if (point > 0) snprintf(name.text, sizeof name.text, "%s_%c_%02d.%s", stem, axis, point, extension);
  else snprintf(name.text, sizeof name.text, "%s_%c.%s", stem, axis, extension);
  return name;
}

static Status write_field(Job *job, const Field *field, int point, FlowFiles *files, Error *err) {
  FieldOptions plan;
  TRY(field_plan(job->settings.paraview.field, field, &plan, err));
  const FileName name = flow_name("flow", field, point, field_extension(&plan));
  TRY(field_write(field, &plan, out_path(&job->settings, "%s", name.text).text,
                  monitor_work(&job->monitor, "writing the field"), err));
  files->field = name;
  return STATUS_OK;
}

static void remark(Job *job, const char *name, const TravelTimes *travel_times) {
  if (travel_times->arrived < ENOUGH_ARRIVE * travel_times->count)
    messages_add(&job->messages, MESSAGE_STREAMLINES_LOST, travel_times->arrived, travel_times->count, name);
}

static Status keep_lines(Job *job, const Streamlines *lines, int point, FlowFiles *files, Error *err) {
  const FileName name = flow_name("streamlines", lines->field, point, "vtp");
  TRY(travel_times_measure(lines, &files->travel_times, err));
  TRY(lines_file_write(lines, out_path(&job->settings, "%s", name.text).text, err));
  files->lines = name;
  remark(job, name.text, &files->travel_times);
  if (point == 0) return STATUS_OK;
  const FileName plain = flow_name("streamlines", lines->field, 0, "vtp");
  return lines_file_write(lines, out_path(&job->settings, "%s", plain.text).text, err);
}

static Status write_lines(Job *job, const Field *field, int point, FlowFiles *files, Error *err) {
  if (job->settings.paraview.lines == 0) return STATUS_OK;
  Streamlines lines;
  Status status = streamlines_trace(field, job->settings.paraview.lines, &lines,
                                    monitor_work(&job->monitor, "tracing streamlines"), err);
  if (status == STATUS_OK && comm_is_leader(job->comm)) status = keep_lines(job, &lines, point, files, err);
  streamlines_release(&lines);
  return status;
}

Status paraview_write_flow(Job *job, const Field *field, int point, FlowFiles *files, Error *err) {
  Status status =
      job->settings.paraview.field.arrays ? write_field(job, field, point, files, err) : STATUS_OK;
  if (status == STATUS_OK) status = write_lines(job, field, point, files, err);
  monitor_finish(&job->monitor);
  return status;
}

Status paraview_write_field(Job *job, const Field *field, Error *err) {
  const Status status = job->settings.paraview.field.arrays
                            ? write_field(job, field, 0, &(FlowFiles){.field = {""}}, err)
                            : STATUS_OK;
  monitor_finish(&job->monitor);
  return status;
}

Status paraview_write_lines(Job *job, const Field *field, Error *err) {
  const Status status = write_lines(job, field, 0, &(FlowFiles){.field = {""}}, err);
  monitor_finish(&job->monitor);
  return status;
}

void paraview_put_flow(Summary *summary, json_t *object, const FlowFiles *files) {
  if (*files->field.text) summary_put(summary, object, "{ss}", KEY(field), files->field.text);
  if (!*files->lines.text) return;
  const TravelTimes *travel_times = &files->travel_times;
  json_t *lines = summary_object(summary, object, KEY(streamlines));
  summary_put(summary, lines, "{ss si si si so}", KEY(file), files->lines.text, KEY(count),
              travel_times->count, KEY(arrived), travel_times->arrived, KEY(returned), travel_times->returned,
              KEY(arrived_share), json_figure((double)travel_times->arrived / travel_times->count));
  summary_put(summary, lines, "{so so}", KEY(tortuosity), json_figure(travel_times->tortuosity),
              KEY(tortuosity_error), json_figure(travel_times->tortuosity_error));
  json_t *times = summary_object(summary, lines, KEY(travel_time_s));
  static const struct {
    const char *key;
    int percent;
  } NAMED[] = {{KEY(min), 0}, {KEY(p10), 10}, {KEY(median), 50}, {KEY(p90), 90}, {KEY(max), 100}};
  for (size_t i = 0; i < sizeof NAMED / sizeof *NAMED; i++)
    summary_put(summary, times, "{so}", NAMED[i].key,
                json_figure(travel_times_percentile_s(travel_times, NAMED[i].percent)));
  summary_put(summary, times, "{so so so}", KEY(mean), json_figure(travel_times->mean_s), KEY(pore_volume),
              json_figure(travel_times->pore_volume_s), KEY(percentiles),
              json_figures(travel_times->percentiles_s, PERCENTILE_COUNT));
}

void paraview_describe_lines(Summary *summary, const char *label, const FlowFiles *files) {
  const TravelTimes *travel_times = &files->travel_times;
  if (!*files->lines.text || travel_times->count == 0) return;
  if (travel_times->arrived == 0) {
    summary_row(summary, label, "none of %d lines reaches the outlet", travel_times->count);
    return;
  }
  summary_row(summary, label, "%.1f %% of %d lines reach the outlet; hydraulic tortuosity %.3f",
              100.0 * travel_times->arrived / travel_times->count, travel_times->count,
              travel_times->tortuosity);
  summary_row(summary, "",
              "the first crosses in %.3g s, 10 %% within %.3g s, half within %.3g s, 90 %% within %.3g s",
              travel_times_percentile_s(travel_times, 0), travel_times_percentile_s(travel_times, 10),
              travel_times_percentile_s(travel_times, 50), travel_times_percentile_s(travel_times, 90));
}

void paraview_describe_flow(Job *job, const FlowFiles *files) {
  paraview_describe_lines(&job->summary, "Streamlines", files);
  if (*files->field.text)
    summary_row(&job->summary, "Field", "%s", out_path(&job->settings, "%s", files->field.text).text);
}
