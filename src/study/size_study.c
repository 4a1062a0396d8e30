#include "src/study/size_study.h"

#include <math.h>
#include <stdio.h>

#include "geometry/region/core.h"

#define DEFAULT_TOLERANCE 0.1

enum { NESTED_PARTS = 8, MOST_TILES_A_SIDE = 4 };

typedef struct {
  const Sample *sample;
  Box region;       /* from which the sub-volumes are cut */
  bool cut[3];      /* an axis too short to halve, or the depth of an image, is kept whole */
  int dimensions;   /* the axes that are cut */
  int first_judged; /* the first size whose sides are at least half the region's */
} Plan;

static int64_t side_of(Box box, int axis) {
  return box.end[axis] - box.begin[axis];
}

/* Under a core, the region is the square within it. */
static Plan plan_region(const Sample *sample) {
  Plan plan = {sample, {{0, 0, 0}, {sample->size[0], sample->size[1], sample->size[2]}}, .first_judged = 0};
  if (sample->cut.has_core) plan.region = ellipse_box(core_on_grid(&sample->cut, sample->size), sample->size);
  for (int axis = 0; axis < sample_axes(sample); axis++)
    plan.dimensions += plan.cut[axis] = side_of(plan.region, axis) / 2 >= SUBVOLUME_LEAST_SIDE;
  if (side_of(plan.region, 0) == 0 || side_of(plan.region, 1) == 0) plan.dimensions = 0;
  return plan;
}

static void add_point(const Sample *sample, Box box, double inside, SizeStudy *study) {
  const double area = inside * (double)(side_of(box, 0) * side_of(box, 1));
  const double edge = sample->depth == DEPTH_NONE ? cbrt(area * (double)side_of(box, 2)) : sqrt(area);
  study->points[study->count++] = (Subvolume){.box = box, .size_m = edge * sample->medium.voxel_m};
}

static void close_size(SizeStudy *study, int first) {
  study->sizes[study->size_count++] = (SizeClass){.first = first, .count = study->count - first};
}

/* Adds `across` boxes along each axis that is cut, side by side about the region's centre, whose sides are
 * `share` of the region's. Adds none if they would be too small. */
static void add_size(Plan *plan, double share, int across, SizeStudy *study) {
  int64_t side[3], counts[3];
  for (int axis = 0; axis < 3; axis++) {
    side[axis] = (int64_t)((double)side_of(plan->region, axis) * (plan->cut[axis] ? share : 1) + 1e-6);
    counts[axis] = plan->cut[axis] ? across : 1;
    if (plan->cut[axis] && side[axis] < SUBVOLUME_LEAST_SIDE) return;
  }
  const int first = study->count;
  for (int64_t tile = 0; tile < counts[0] * counts[1] * counts[2]; tile++) {
    const int64_t place[3] = {tile % counts[0], tile / counts[0] % counts[1], tile / counts[0] / counts[1]};
    Box box;
    for (int axis = 0; axis < 3; axis++) {
      const int64_t spare = side_of(plan->region, axis) - counts[axis] * side[axis];
      box.begin[axis] = plan->region.begin[axis] + spare / 2 + place[axis] * side[axis];
      box.end[axis] = box.begin[axis] + side[axis];
    }
    add_point(plan->sample, box, 1, study);
  }
  close_size(study, first);
  if (share < 0.5) plan->first_judged = study->size_count;
}

static void lay_out(Plan *plan, SizeStudy *study) {
  const Sample *sample = plan->sample;
  if (plan->dimensions > 0 && study->options.mode == SIZE_STUDY_TILED)
    for (int across = MOST_TILES_A_SIDE; across >= 2; across--) add_size(plan, 1.0 / across, across, study);
  else if (plan->dimensions > 0)
    for (int parts = 2; parts < NESTED_PARTS + sample->cut.has_core; parts++)
      add_size(plan, (double)parts / NESTED_PARTS, 1, study);
  add_point(sample, (Box){{0, 0, 0}, {sample->size[0], sample->size[1], sample->size[2]}}, sample->inside,
            study);
  close_size(study, study->count - 1);
}

static Status solve_part(const Baseline *baseline, Faces faces, Subvolume *point, Error *err) {
  Sample part;
  Status status = sample_part(baseline->sample, point->box, &part, err);
  const bool is_empty = status == STATUS_OK && faces.sides != FACE_SEALED && part.depth != DEPTH_WALLED &&
                        mask_whole_count(part.medium.pore) == mask_whole_voxels(part.medium.pore);
  if (is_empty) point->trial = (Trial){1, 1, INFINITY, STOP_CONVERGED};
  else if (status == STATUS_OK) status = trial_run(baseline, &part, faces, &point->trial, err);
  sample_release(&part);
  return status;
}

static Status solve_points(const Baseline *baseline, SizeStudy *study, Error *err) {
  const Faces given = baseline->request->faces;
  study->faces = (Faces){given.axis, FACE_PRESSURE, given.sides == FACE_PERIODIC ? FACE_MIRROR : given.sides,
                         given.depth};
  Subvolume *whole = &study->points[study->count - 1];
  for (Subvolume *point = study->points; point < whole; point++)
    TRY(solve_part(baseline, study->faces, point, err));
  whole->trial = trial_of(baseline->sample, baseline->result);
  if (study->faces.ends == given.ends && study->faces.sides == given.sides) return STATUS_OK;
  return trial_run(baseline, baseline->sample, study->faces, &whole->trial, err);
}

static void average(const Subvolume *points, SizeClass *size) {
  double squares = 0;
  size->size_m = points->size_m;
  for (int i = 0; i < size->count; i++) {
    size->porosity += points[i].trial.porosity / size->count;
    size->permeability_m2 += points[i].trial.permeability_m2 / size->count;
  }
  for (int i = 0; i < size->count; i++)
    squares += pow(points[i].trial.permeability_m2 / size->permeability_m2 - 1, 2);
  size->variation = size->count > 1 ? sqrt(squares / (size->count - 1)) : NAN;
}

/* The box's faces bias k as 1 / side, so the change from half the side to the whole is also the bias that
 * remains. The variance of k falls as 1 / volume (Kanit et al. 2003). */
static void estimate_errors(const Plan *plan, SizeStudy *study) {
  const SizeClass *whole = &study->sizes[study->size_count - 1], *largest = whole - 1;
  study->drift = 0;
  for (const SizeClass *size = &study->sizes[plan->first_judged]; size < whole; size++) {
    const double change = size->permeability_m2 / whole->permeability_m2 - 1;
    if (fabs(change) > fabs(study->drift)) study->drift = change;
  }
  const double volumes = pow(whole->size_m / largest->size_m, sample_axes(plan->sample));
  study->scatter = 2 * largest->variation / sqrt(volumes);
}

static const char *why_inconclusive(const Plan *plan, const SizeStudy *study) {
  if (study->size_count < 2) return "the sample is too small to cut into sub-volumes; a side needs 16 voxels";
  for (int i = 0; i < study->count; i++)
    if (!stop_is_answer(study->points[i].trial.stop)) return "not every sub-volume has a converged answer";
  for (int i = plan->first_judged; i < study->size_count; i++)
    if (isinf(study->sizes[i].permeability_m2))
      return "the sample is too small, since a sub-volume holds no solid";
  return study->points[study->count - 1].trial.permeability_m2 > 0 ? NULL
                                                                   : "no flow passes through the sample";
}

static void judge(const Plan *plan, SizeStudy *study) {
  const double tolerance = study->options.tolerance;
  const bool drifts = fabs(study->drift) > tolerance, scatters = study->scatter > tolerance;
  study->verdict = drifts || scatters ? VERDICT_NOT_REPRESENTATIVE : VERDICT_REPRESENTATIVE;
  char evidence[192], advice[192] = "";
  if (isnan(study->scatter))
    snprintf(evidence, sizeof evidence, "from half the side up, k is at most %.1f %% %s the whole's",
             100 * fabs(study->drift), study->drift < 0 ? "below" : "above");
  else
    snprintf(evidence, sizeof evidence,
             "the mean k at half the side is %.1f %% %s the whole's, and the tiles' scatter leaves the whole "
             "uncertain by %.1f %%",
             100 * fabs(study->drift), study->drift < 0 ? "below" : "above", 100 * study->scatter);
  const double growth =
      fmax(fabs(study->drift) / tolerance, pow(study->scatter / tolerance, 2.0 / plan->dimensions));
  const bool walls =
      drifts && study->drift < 0 && study->faces.sides == FACE_SEALED && !plan->sample->cut.has_core;
  if (study->verdict == VERDICT_NOT_REPRESENTATIVE)
    snprintf(advice, sizeof advice, "; sides about %.1f times as long would meet it%s",
             ceil(10 * growth) / 10,
             walls ? ", and --sides mirror takes away the drag of the box's walls" : "");
  else if (study->options.mode == SIZE_STUDY_NESTED)
    snprintf(advice, sizeof advice,
             "; nested boxes share voxels, so --size-study tiled is the stricter test");
  snprintf(study->reason, sizeof study->reason, "%s, against a tolerance of %.3g %%%s", evidence,
           100 * tolerance, advice);
}

Status size_study_check(const Sample *sample, SizeStudyOptions options, Error *err) {
  if (options.mode == SIZE_STUDY_OFF) return STATUS_OK;
  SizeStudy study = {.options = options};
  Plan plan = plan_region(sample);
  lay_out(&plan, &study);
  const int most = (int)sample_rank_limit(sample, side_of(study.points->box, 2));
  if (most >= comm_size(sample->medium.pore->slab.comm)) return STATUS_OK;
  return error_set(
      err, STATUS_INPUT,
      "the smallest sub-volume of --size-study is too thin along z for so many ranks; use %d at most", most);
}

Status size_study_run(const Baseline *baseline, SizeStudyOptions options, SizeStudy *study, Error *err) {
  if (options.tolerance == 0) options.tolerance = DEFAULT_TOLERANCE;
  *study = (SizeStudy){.options = options, .drift = NAN, .scatter = NAN, .verdict = VERDICT_INCONCLUSIVE};
  Plan plan = plan_region(baseline->sample);
  lay_out(&plan, study);
  TRY(solve_points(baseline, study, err));
  for (SizeClass *size = study->sizes; size < study->sizes + study->size_count; size++)
    average(&study->points[size->first], size);
  const char *obstacle = why_inconclusive(&plan, study);
  if (obstacle) {
    snprintf(study->reason, sizeof study->reason, "%s", obstacle);
  } else {
    estimate_errors(&plan, study);
    judge(&plan, study);
  }
  return STATUS_OK;
}
