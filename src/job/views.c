/* The files of each flow. The solid and the script are in views_scene.c. */
#include "src/job/views.h"

#include "src/view/lines_file.h"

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
  TRY(field_plan(job->settings.views.field, field, &plan, err));
  const FileName name = flow_name("flow", field, point, field_extension(&plan));
  TRY(field_write(field, &plan, out_path(&job->settings, "%s", name.text).text,
                  watch_work(&job->watch, "writing the field"), err));
  files->field = name;
  return STATUS_OK;
}

static void remark(Job *job, const char *name, const Transit *transit) {
  if (transit->arrived < ENOUGH_ARRIVE * transit->count)
    messages_add(&job->messages, MESSAGE_STREAMLINES_LOST, transit->arrived, transit->count, name);
}

static Status keep_lines(Job *job, const Streamlines *lines, int point, FlowFiles *files, Error *err) {
  const FileName name = flow_name("streamlines", lines->field, point, "vtp");
  TRY(transit_measure(lines, &files->transit, err));
  TRY(lines_file_write(lines, out_path(&job->settings, "%s", name.text).text, err));
  files->lines = name;
  remark(job, name.text, &files->transit);
  if (point == 0) return STATUS_OK;
  const FileName plain = flow_name("streamlines", lines->field, 0, "vtp");
  return lines_file_write(lines, out_path(&job->settings, "%s", plain.text).text, err);
}

static Status write_lines(Job *job, const Field *field, int point, FlowFiles *files, Error *err) {
  if (job->settings.views.lines == 0) return STATUS_OK;
  Streamlines lines;
  Status status = streamlines_trace(field, job->settings.views.lines, &lines,
                                    watch_work(&job->watch, "tracing streamlines"), err);
  if (status == STATUS_OK && team_leads(job->team)) status = keep_lines(job, &lines, point, files, err);
  streamlines_release(&lines);
  return status;
}

Status views_write_flow(Job *job, const Field *field, int point, FlowFiles *files, Error *err) {
  Status status = job->settings.views.field.arrays ? write_field(job, field, point, files, err) : STATUS_OK;
  if (status == STATUS_OK) status = write_lines(job, field, point, files, err);
  watch_finish(&job->watch);
  return status;
}

Status views_write_field(Job *job, const Field *field, Error *err) {
  const Status status = job->settings.views.field.arrays
                            ? write_field(job, field, 0, &(FlowFiles){.field = {""}}, err)
                            : STATUS_OK;
  watch_finish(&job->watch);
  return status;
}

Status views_write_lines(Job *job, const Field *field, Error *err) {
  const Status status = write_lines(job, field, 0, &(FlowFiles){.field = {""}}, err);
  watch_finish(&job->watch);
  return status;
}

void views_put_flow(Report *report, json_t *object, const FlowFiles *files) {
  if (*files->field.text) report_put(report, object, "{ss}", KEY(field), files->field.text);
  if (!*files->lines.text) return;
  const Transit *transit = &files->transit;
  json_t *lines = report_object(report, object, KEY(streamlines));
  report_put(report, lines, "{ss si si si so}", KEY(file), files->lines.text, KEY(count), transit->count,
             KEY(arrived), transit->arrived, KEY(returned), transit->returned, KEY(arrived_share),
             json_figure((double)transit->arrived / transit->count));
  report_put(report, lines, "{so so}", KEY(tortuosity), json_figure(transit->tortuosity),
             KEY(tortuosity_error), json_figure(transit->tortuosity_error));
  json_t *times = report_object(report, lines, KEY(travel_time_s));
  static const struct {
    const char *key;
    int percent;
  } NAMED[] = {{KEY(min), 0}, {KEY(p10), 10}, {KEY(median), 50}, {KEY(p90), 90}, {KEY(max), 100}};
  for (size_t i = 0; i < sizeof NAMED / sizeof *NAMED; i++)
    report_put(report, times, "{so}", NAMED[i].key,
               json_figure(transit_percentile_s(transit, NAMED[i].percent)));
  report_put(report, times, "{so so so}", KEY(mean), json_figure(transit->mean_s), KEY(pore_volume),
             json_figure(transit->pore_volume_s), KEY(percentiles),
             json_figures(transit->percentiles_s, PERCENTILE_COUNT));
}

void views_describe_lines(Report *report, const char *label, const FlowFiles *files) {
  const Transit *transit = &files->transit;
  if (!*files->lines.text || transit->count == 0) return;
  if (transit->arrived == 0) {
    report_row(report, label, "none of %d lines reaches the outlet", transit->count);
    return;
  }
  report_row(report, label, "%.1f %% of %d lines reach the outlet; hydraulic tortuosity %.3f",
             100.0 * transit->arrived / transit->count, transit->count, transit->tortuosity);
  report_row(report, "",
             "the first crosses in %.3g s, 10 %% within %.3g s, half within %.3g s, 90 %% within %.3g s",
             transit_percentile_s(transit, 0), transit_percentile_s(transit, 10),
             transit_percentile_s(transit, 50), transit_percentile_s(transit, 90));
}

void views_describe_flow(Job *job, const FlowFiles *files) {
  views_describe_lines(&job->report, "Streamlines", files);
  if (*files->field.text)
    report_row(&job->report, "Field", "%s", out_path(&job->settings, "%s", files->field.text).text);
}
