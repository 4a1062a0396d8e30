#include "io/sheet.h"
#include "src/commands/accuracy.h"
#include "src/study/tensor.h"

/* A uniform medium has none. */
#define NOTABLE_ASYMMETRY 0.1

static const char *const METHODS[] = {
    [TENSOR_PERIODIC] = "the mean velocity in the periodic cell, for a gradient along each axis in turn",
    [TENSOR_GRADIENTS] =
        "the mean velocities against the mean pressure gradients, which include those between "
        "the sides; made symmetric",
    [TENSOR_DRIVES] =
        "the mean velocities against the applied gradients, since the mean ones are too much "
        "alike; made symmetric"};

static void print_tensor(Summary *summary, const PermeabilityTensor *t) {
  summary_heading(summary, "Permeability tensor");
  summary_row(summary, "Method", "%s", METHODS[t->method]);
  for (int i = 0; i < t->order; i++) {
    const double *row = t->k[i];
    const char *label = i == 0 ? "Row x, in m2" : (i == 1 ? "Row y" : "Row z");
    if (t->order == 2) summary_row(summary, label, "% .3e  % .3e", row[0], row[1]);
    else summary_row(summary, label, "% .3e  % .3e  % .3e", row[0], row[1], row[2]);
  }
  for (int n = 0; n < t->order; n++)
    summary_row(summary, n == 0 ? "Principal values" : "", "%.4g m2 = %.4g mD along (%.3f, %.3f, %.3f)",
                t->principal[n], t->principal[n] / MILLIDARCY_M2, t->directions[n][0], t->directions[n][1],
                t->directions[n][2]);
  summary_row(summary, "Asymmetry", "%.2f %% of the largest entry, as measured", 100 * t->asymmetry);
}

static json_t *json_rows(const double rows[3][3], int count) {
  return json_pack("[ooo*]", json_figures(rows[0], 3), json_figures(rows[1], 3),
                   count == 3 ? json_figures(rows[2], 3) : NULL);
}

static void put_tensor(Summary *summary, const PermeabilityTensor *t) {
  double millidarcies[3];
  for (int n = 0; n < 3; n++) millidarcies[n] = t->principal[n] / MILLIDARCY_M2;
  summary_put(summary, summary->root, "{so s{ss so so so so}}", KEY(tensor_m2), json_rows(t->k, 3),
              KEY(tensor), KEY(method), METHODS[t->method], KEY(principal_m2),
              json_figures(t->principal, t->order), KEY(principal_mD), json_figures(millidarcies, t->order),
              KEY(principal_directions), json_rows(t->directions, t->order), KEY(asymmetry),
              json_figure(t->asymmetry));
}

static Status save_tensor(const char *path, const PermeabilityTensor *t, Error *err) {
  SheetWriter sheet;
  TRY(sheet_begin(&sheet, path, err));
  sheet_put_headings(
      &sheet, "row,k_x_m2,k_y_m2,k_z_m2,principal_m2,principal_mD,direction_x,direction_y,direction_z");
  sheet_end_row(&sheet);
  for (int i = 0; i < t->order; i++) {
    sheet_put_text(&sheet, axis_name(i));
    sheet_put_numbers(&sheet, t->k[i], 3);
    sheet_put_numbers(&sheet, (const double[]){t->principal[i], t->principal[i] / MILLIDARCY_M2}, 2);
    sheet_put_numbers(&sheet, t->directions[i], 3);
    sheet_end_row(&sheet);
  }
  return sheet_finish(&sheet, err);
}

/* An entry takes the geometric mean of those of its two axes, which keeps the symmetry. */
static double correction(const Permeability *result) {
  return result->grid_m2 > 0 ? result->permeability_m2 / result->grid_m2 : 1;
}

Status accuracy_tensor(Job *job, const Sample *sample, const Permeability *results, int count, Error *err) {
  const Settings *settings = &job->settings;
  VolumeAverages flows[3] = {0};
  for (int axis = 0; axis < count; axis++) {
    if (!stop_is_answer(results[axis].solve.stop)) return STATUS_OK;
    flows[axis] = results[axis].solve.averages;
    for (int i = 0; i < count; i++)
      flows[axis].velocity[i] *=
          pow(sample->medium.voxel_m, 2) * sqrt(correction(&results[axis]) * correction(&results[i]));
  }
  const bool periodic = settings->sides == FACE_PERIODIC && settings->ends == FACE_PERIODIC;
  PermeabilityTensor tensor = tensor_assemble(flows, count, periodic);
  if (count == 2) tensor.k[2][2] = NAN;
  if (!periodic && tensor.asymmetry > NOTABLE_ASYMMETRY)
    messages_add(&job->messages, MESSAGE_TENSOR_ASYMMETRIC, 100 * tensor.asymmetry);
  print_tensor(&job->summary, &tensor);
  put_tensor(&job->summary, &tensor);
  if (!job_writes(job)) return STATUS_OK;
  return save_tensor(out_path(settings, "tensor.csv").text, &tensor, err);
}
