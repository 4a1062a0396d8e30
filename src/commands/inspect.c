#include <inttypes.h>

#include "geometry/clusters.h"
#include "geometry/surface.h"
#include "src/commands/pore_sizes.h"
#include "src/job/prepare.h"
#include "src/study/capacity.h"
#include "src/study/field.h"

enum { HISTOGRAM_ROWS = 16, BAR_WIDTH = 40 };

static void draw_histogram(Report *report, const Histogram *histogram) {
  static const char BAR[BAR_WIDTH + 1] = "########################################";
  const int merged = (histogram->entries + HISTOGRAM_ROWS - 1) / HISTOGRAM_ROWS;
  double shares[HISTOGRAM_ROWS] = {0}, largest = 0;
  for (int i = 0; i < histogram->entries; i++)
    largest = fmax(largest, shares[i / merged] += (double)histogram->counts[i] / (double)histogram->total);
  for (int first = 0; first < histogram->entries; first += merged) {
    const int last = (first + merged < histogram->entries ? first + merged : histogram->entries) - 1;
    const double low = histogram->values[first],
                 high = histogram->values[last] + (histogram->exact ? 0 : histogram->bin_width);
    char label[64];
    if (low == high) snprintf(label, sizeof label, "%.6g", low);
    else snprintf(label, sizeof label, "%.5g to %.5g", low, high);
    const double share = shares[first / merged];
    report_row(report, label, "%6.2f %% %.*s", 100 * share, (int)round(BAR_WIDTH * share / largest), BAR);
  }
}

static void describe_values(Report *report, const Histogram *histogram) {
  if (histogram->entries == 0) return;
  report_heading(report, "Stored values");
  report_row(report, "Range", "%g to %g", histogram->min, histogram->max);
  report_row(report, "Otsu threshold", "%g", histogram->otsu);
  draw_histogram(report, histogram);
  report_put(report, report->root, "{sf sf so}", KEY(min), histogram->min, KEY(max), histogram->max,
             KEY(otsu_threshold), json_figure(histogram->otsu));
  json_t *object = report_object(report, report->root, KEY(histogram)),
         *counts = report_array(report, object, KEY(counts));
  report_put(report, object, "{so so}", KEY(values), json_figures(histogram->values, histogram->entries),
             KEY(bin_width), json_figure(histogram->exact ? 0 : histogram->bin_width));
  for (int i = 0; i < histogram->entries; i++)
    report->failed |= json_array_append_new(counts, json_integer(histogram->counts[i])) != 0;
}

static void describe_surface(Report *report, const Sample *sample, double faces) {
  const double h = sample->voxel_m > 0 ? sample->voxel_m : NAN;
  const double per_voxel = faces * sample_share(sample, 1);
  if (isnan(h)) report_row(report, "Surface area", "%.4g voxel faces", faces);
  else
    report_row(report, "Surface area", "%.4g m2, or %.4g m2 in each m3 of sample", faces * h * h,
               per_voxel / h);
  report_put(report, report->root, "{so so}", KEY(surface_area_m2), json_figure(faces * h * h),
             KEY(specific_surface_per_m), json_figure(per_voxel / h));
}

/* Adds the nodes along this axis to *most_nodes, if they are more. */
static Status describe_axis(Job *job, const Sample *sample, int axis, int64_t *most_nodes, Error *err) {
  Report *report = &job->report;
  Mask *fluid = NULL;
  TRY(clusters_spanning(sample->pore, settings_faces(&job->settings, axis), &fluid, err));
  const int64_t nodes = mask_count(fluid);
  mask_destroy(fluid);
  char label[32];
  snprintf(label, sizeof label, "Connected along %s", axis_name(axis));
  report_row(report, label, "%.2f %%, %" PRId64 " fluid voxels%s", 100 * sample_share(sample, nodes), nodes,
             nodes > 0 ? "" : ": no flow path");
  report_put(report, report_axis(report, axis), "{sf sI}", KEY(connected_porosity),
             sample_share(sample, nodes), KEY(fluid_nodes), (json_int_t)nodes);
  if (nodes > *most_nodes) *most_nodes = nodes;
  return STATUS_OK;
}

static void describe_needs(Report *report, const Sample *sample, double nodes) {
  const double voxels = (double)mask_voxels(sample->pore);
  const double single = capacity_solver_bytes(sample, nodes, voxels, PRECISION_SINGLE),
               twice = capacity_solver_bytes(sample, nodes, voxels, PRECISION_DOUBLE);
  const double output = field_bytes(nodes) + field_output_bytes(nodes, voxels);
  const double disk = field_disk_bytes(nodes, voxels);
  report_heading(report, "A permeability run would need");
  report_row(report, "Solver memory", "%s on the GPU, or on the host with no GPU; %s in double precision",
             TEXT(single, BYTES), TEXT(twice, BYTES));
  report_row(report, "With --out", "%s of host memory, and about %s of disk for each axis",
             TEXT(output, BYTES), TEXT(disk, BYTES));
  report_put(report, report->root, "{s{sI sI sI sI}}", KEY(needs_bytes), KEY(solver_single),
             (json_int_t)single, KEY(solver_double), (json_int_t)twice, KEY(host_output), (json_int_t)output,
             KEY(disk), (json_int_t)disk);
}

static Status describe_pores(Job *job, const Sample *sample, Error *err) {
  report_heading(&job->report, "Pore space");
  double faces = 0;
  TRY(surface_area(sample->pore, &faces, err));
  describe_surface(&job->report, sample, faces);
  int64_t most_nodes = 0;
  for (int axis = 0; axis < 3; axis++) TRY(describe_axis(job, sample, axis, &most_nodes, err));
  describe_needs(&job->report, sample, (double)most_nodes);
  return study_pore_sizes(job, sample, err);
}

static Status inspect(Job *job, const Sample *sample, Error *err) {
  describe_values(&job->report, &sample->scan.histogram);
  if (sample->pore) TRY(describe_pores(job, sample, err));
  else messages_add(&job->messages, MESSAGE_NO_SEGMENTATION);

  if (!*job->settings.out) return STATUS_OK;
  TRY(sample_write_slices(sample, job->settings.out, err));
  report_heading(&job->report, "Pictures");
  report_row(&job->report, "Middle slices", "%s, slice_y.png and slice_z.png",
             out_path(&job->settings, "slice_x.png").text);
  return STATUS_OK;
}

static Status run(Job *job, Error *err) {
  job->settings.sample.scan.inspect = true;
  Sample sample;
  Status status = prepare_sample(job, PURPOSE_CLUSTERS, &sample, err);
  if (status == STATUS_OK) status = inspect(job, &sample, err);
  sample_release(&sample);
  return status;
}

const Command INSPECT_COMMAND = {
    "inspect",
    "INPUT",
    "what a file holds and what a run would need; solves nothing",
    "  permea inspect scan.tif\n"
    "  permea inspect slices/ --voxel-size 4um --threshold otsu --core auto --out look\n",
    SAMPLE_GROUPS | IN(GROUP_BOX) | IN(GROUP_PORES) | IN(GROUP_FOLDER),
    false,
    run};
