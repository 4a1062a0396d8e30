#include "src/commands/rig_data.h"

#include <strings.h>

#include "src/commands/rig_columns.h"
#include "src/job/describe.h"

static Status read_point(const Sheet *sheet, const SheetRow *row, const RigColumn columns[2], RigData *data,
                         Error *err) {
  double values[2];
  for (int i = 0; i < 2; i++) {
    TRY(sheet_number(sheet, row, columns[i].index, &values[i], err));
    if (values[0] == 0) return STATUS_OK; /* the reading at rest */
    values[i] *= columns[i].factor;
    if (!(values[i] >= 1e-30 && values[i] <= 1e30))
      return error_set(
          err, STATUS_INPUT, "%s, line %d: '%.60s' under '%.60s' is %s; correct it, or remove the row",
          sheet->path, row->line, sheet_cell(row, columns[i].index),
          sheet_cell(sheet->rows, columns[i].index), values[i] > 0 ? "out of range" : "not above 0");
  }
  if (data->count == RIG_POINT_LIMIT)
    return error_set(err, STATUS_INPUT, "%s has more than %d points; give their mean at each flow",
                     sheet->path, RIG_POINT_LIMIT);
  data->flows[data->count] = values[0];
  data->pressures[data->count++] = values[1];
  return STATUS_OK;
}

static bool is_summary(const SheetRow *row) {
  static const char *const LABELS[] = {"total", "totals", "sum", "summe", "mean", "average", "mittelwert"};
  for (size_t i = 0; i < sizeof LABELS / sizeof *LABELS; i++) {
    const size_t length = strlen(LABELS[i]);
    if (strncasecmp(row->cells[0], LABELS[i], length) == 0 && strchr(":", row->cells[0][length])) return true;
  }
  return false;
}

static Status read_points(const Sheet *sheet, RigData *data, Messages *messages, Error *err) {
  RigColumn columns[2];
  TRY(rig_find_column(sheet, ROLE_VELOCITY, &columns[0], err));
  TRY(rig_find_column(sheet, ROLE_GRADIENT, &columns[1], err));
  data->has_flow_rates = columns[0].role == ROLE_FLOW_RATE;
  data->has_gradients = columns[1].role == ROLE_GRADIENT;
  snprintf(data->flow_heading, sizeof data->flow_heading, "%s", sheet_cell(sheet->rows, columns[0].index));
  snprintf(data->pressure_heading, sizeof data->pressure_heading, "%s",
           sheet_cell(sheet->rows, columns[1].index));
  int gaps = 0, first_gap = 0;
  for (const SheetRow *row = sheet->rows + 1; row < sheet->rows + sheet->count; row++) {
    if (sheet_is_comment(row)) continue;
    if (!is_summary(row) && *sheet_cell(row, columns[0].index) && *sheet_cell(row, columns[1].index))
      TRY(read_point(sheet, row, columns, data, err));
    else if (gaps++ == 0) first_gap = row->line;
  }
  if (gaps > 0) messages_add(messages, MESSAGE_RIG_ROWS_LEFT_OUT, gaps, sheet->path, first_gap);
  if (data->count > 0) return STATUS_OK;
  return error_set(err, STATUS_INPUT, "%s has no row with a flow above 0 and a pressure below its headings",
                   sheet->path);
}

Status rig_data_read(const RigDataOptions *options, RigData *data, Messages *messages, Error *err) {
  data->count = 0;
  if (!*options->path && (options->length_m > 0 || options->diameter_m > 0))
    return error_set(err, STATUS_INPUT,
                     "--rig-length and --rig-diameter describe --rig-data; give its file too");
  if (!*options->path) return STATUS_OK;
  Sheet sheet;
  Status status =
      sheet_read(options->path, rig_is_heading,
                 "the units of both a flow and a pressure; write them as in 'velocity (m/s)' or 'flow rate "
                 "(L/min)', and 'pressure drop (Pa)' or 'gradient (Pa/m)', and save the file as UTF-8",
                 &sheet, err);
  if (status == STATUS_OK) status = read_points(&sheet, data, messages, err);
  sheet_release(&sheet);
  return status;
}

static void note_assumptions(Job *job, const RigData *data, double length_m) {
  const RigDataOptions *options = &job->settings.rig_data;
  if (!data->has_gradients && !(options->length_m > 0))
    messages_add(&job->messages, MESSAGE_RIG_LENGTH_ASSUMED, TEXT(length_m, LENGTH));
  if (data->has_flow_rates && !(options->diameter_m > 0))
    messages_add(&job->messages, MESSAGE_RIG_DIAMETER_ASSUMED);
}

void describe_rig_data(Job *job, const RigData *data, const Sweep *sweep, const Curve *curve) {
  if (data->count == 0) return;
  const RigDataOptions *options = &job->settings.rig_data;
  const double length_m = options->length_m > 0 ? options->length_m
                                                : (double)sweep->rig.length * sweep->sample->voxel_m,
               area_m2 =
                   options->diameter_m > 0 ? M_PI / 4 * pow(options->diameter_m, 2) : sweep_area_m2(sweep);
  double range[2], velocities[RIG_POINT_LIMIT], gradients[RIG_POINT_LIMIT];
  const Forchheimer simulated = curve_fit(sweep, curve, range);
  Report *report = &job->report;
  json_t *object = report_object(report, report->root, "rig_data");
  report_put(report, object, "{so so so sf sf}", "file", json_text(options->path), "flow_column",
             json_text(data->flow_heading), "pressure_column", json_text(data->pressure_heading), "length_m",
             length_m, "area_m2", area_m2);
  for (int i = 0; i < data->count; i++) {
    const double u = velocities[i] = data->flows[i] / (data->has_flow_rates ? area_m2 : 1);
    gradients[i] = data->pressures[i] / (data->has_gradients ? 1 : length_m);
    const bool in_range = u >= 0.999 * range[0] && u <= 1.001 * range[1];
    report_put(
        report, report_append(report, report_array(report, object, "points")), "{so so so so}",
        "velocity_m_s", json_figure(u), "pressure_drop_pa", json_figure(gradients[i] * length_m),
        "gradient_pa_m", json_figure(gradients[i]), "fit_deviation",
        json_figure(in_range ? forchheimer_gradient(simulated, &sweep->fluid, u) / gradients[i] - 1 : NAN));
  }
  const Forchheimer law = forchheimer_fit(velocities, gradients, data->count, &sweep->fluid);
  report_put(report, object, "{so}", "fit", json_law(law));
  report_row(report, "Rig", "%d point%s from '%s' and '%s'", data->count, data->count > 1 ? "s" : "",
             data->flow_heading, data->pressure_heading);
  if (isfinite(law.permeability_m2))
    report_row(report, "Fit to the rig", "k = %.4g m2, beta = %.4g /m", law.permeability_m2, law.beta_per_m);
  note_assumptions(job, data, length_m);
}
