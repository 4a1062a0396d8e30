/* A fit makes the most of marked^2 / all, counted within the prism. That is the least squares of an even
 * density inside and none outside, so each bound settles where the density has fallen to half. */
#include "geometry/region/prism.h"

#include <stdlib.h>

#include "base/order.h"

enum { SLABS = 6, PATCHES = 8, TURNS = 6 };

/* The sides are fitted without this share of the marked points at each end, where a sleeve may end too. */
#define END_SHARE 0.08

/* Where pores run straight along w, as in a honeycomb, so few points change along it. */
#define STRAIGHT_SHARE 0.1

/* A turned block that the box cuts to an octagon fits a cylinder nearly as well as a circle does. */
#define ROUND_ENOUGH 0.985

typedef struct {
  const Sketch *sketch;
  Box box;
  Prism *prism;
  double pitch[3];  /* these two are along u, v and w */
  int64_t count[3]; /* of the whole sketch */
  /* For the sides: each slab's planes and middle, and running sums of its marked points along u. */
  double planes[SLABS], middles[SLABS];
  float *rows;
  /* For the ends: running sums along w of each patch's marked points, and of all of them. */
  float *columns[2];
} Fit;

typedef double Score(const Fit *fit);

static void outward(const Prism *prism, int side, double normal[2]) {
  const double c = cos(prism->turn), s = sin(prism->turn), sign = side < 2 ? 1 : -1;
  normal[0] = sign * (side % 2 ? -s : c), normal[1] = sign * (side % 2 ? c : s);
}

static double axis_at(const Prism *prism, int across, double w) {
  return prism->centre[across] + prism->lean[across] * (w - prism->centre[2]) / prism->half[2];
}

static double end_at(const Prism *prism, int high, double u, double v) {
  const double reach = prism->reach[LOW_END + high] +
                       prism->slants[high][0] * (u - prism->centre[0]) / prism->half[0] +
                       prism->slants[high][1] * (v - prism->centre[1]) / prism->half[1];
  return prism->centre[2] + (high ? reach : -reach);
}

void prism_span(const Prism *prism, double v, double w, double margin, double span[2]) {
  v -= axis_at(prism, 1, w);
  span[0] = -INFINITY, span[1] = INFINITY;
  if (prism->is_round) {
    const double radius = fmax(prism->reach[0] - margin, 0), square = radius * radius - v * v;
    span[1] = square >= 0 ? sqrt(square) : -1, span[0] = -span[1];
  }
  for (int side = 0; side < SIDE_COUNT && !prism->is_round; side++) {
    double normal[2];
    outward(prism, side, normal);
    const double u = (prism->reach[side] - margin - normal[1] * v) / fmax(fabs(normal[0]), 1e-9);
    if (normal[0] >= 0) span[1] = fmin(span[1], u);
    else span[0] = fmax(span[0], -u);
  }
  span[0] += axis_at(prism, 0, w), span[1] += axis_at(prism, 0, w);
}

unsigned prism_bounds_passed(const Prism *prism, const Sketch *sketch, const int64_t point[3],
                             double margin) {
  double at[3];
  for (int d = 0; d < 3; d++) at[d] = (double)point[prism->axes[d]] * sketch_pitch(sketch, prism->axes[d]);
  const double u = at[0] - axis_at(prism, 0, at[2]), v = at[1] - axis_at(prism, 1, at[2]);
  unsigned passed = prism->is_round && hypot(u, v) > prism->reach[0] + margin;
  for (int side = 0; side < SIDE_COUNT && !prism->is_round; side++) {
    double normal[2];
    outward(prism, side, normal);
    passed |= (unsigned)(normal[0] * u + normal[1] * v > prism->reach[side] + margin) << side;
  }
  passed |= (unsigned)(at[2] < end_at(prism, 0, at[0], at[1]) - margin) << LOW_END;
  return passed | (unsigned)(at[2] > end_at(prism, 1, at[0], at[1]) + margin) << HIGH_END;
}

/* Steps each unknown, a length, up and down while that gains, with ever smaller steps. */
static double climb(const Fit *fit, Score *score, double **unknowns, const double *units, int count,
                    double step) {
  double best = score(fit);
  while (step > 0.1) {
    const double before = best;
    for (int i = 0; i < 2 * count; i++) {
      double *unknown = unknowns[i / 2];
      const double held = *unknown;
      *unknown += (i % 2 ? -step : step) * units[i / 2];
      const double found = score(fit);
      if (found > best * (1 + 1e-6)) best = found;
      else *unknown = held;
    }
    if (best == before) step /= 2;
  }
  return best;
}

/* Where a position along d lies among the box's points, each of which stands for the pitch about it. */
static double place_of(const Fit *fit, int d, double position) {
  const int axis = fit->prism->axes[d];
  return clamp(position / fit->pitch[d] + 0.5, (double)fit->box.begin[axis], (double)fit->box.end[axis]);
}

/* Of running sums that start with 0, and have a spare one at their end. */
static double sum_up_to(const float *sums, double place) {
  const int64_t whole = (int64_t)place;
  return sums[whole] + (place - (double)whole) * (sums[whole + 1] - sums[whole]);
}

static void run_sums(float *values, int64_t lines, int64_t length) {
  for (int64_t line = 0; line < lines; line++)
    for (int64_t i = 1; i < length + 2; i++)
      values[line * (length + 2) + i] += values[line * (length + 2) + i - 1];
}

static float *row_of(const Fit *fit, int slab, int64_t j) {
  return fit->rows + (slab * fit->count[1] + j) * (fit->count[0] + 2);
}

static double score_sides(const Fit *fit) {
  const int v = fit->prism->axes[1];
  double marked = 0, all = 1e-9;
  for (int slab = 0; slab < SLABS; slab++)
    for (int64_t j = fit->box.begin[v]; j < fit->box.end[v] && fit->planes[slab] > 0; j++) {
      double span[2];
      prism_span(fit->prism, (double)j * fit->pitch[1], fit->middles[slab], 0, span);
      const double from = place_of(fit, 0, span[0]), to = fmax(place_of(fit, 0, span[1]), from);
      marked += sum_up_to(row_of(fit, slab, j), to) - sum_up_to(row_of(fit, slab, j), from);
      all += fit->planes[slab] * (to - from);
    }
  return marked * marked / all;
}

/* Shares the planes across w among the slabs, so that each has as many marked points. */
static void project(Fit *fit) {
  Prism *prism = fit->prism;
  const int *axes = prism->axes;
  const Census census = sketch_census(fit->sketch, fit->box);
  const double total = census_count(&census, prism->marks);
  double before = 0, first = INFINITY, last = 0;
  for (int64_t k = fit->box.begin[axes[2]]; k < fit->box.end[axes[2]]; k++) {
    Box plane = fit->box;
    plane.begin[axes[2]] = k, plane.end[axes[2]] = k + 1;
    const Census own = sketch_census(fit->sketch, plane);
    const double marked = census_count(&own, prism->marks),
                 share = ((before + marked / 2) / total - END_SHARE) / (1 - 2 * END_SHARE);
    before += marked;
    if (!(share >= 0 && share < 1)) continue;
    const int slab = (int)(share * SLABS);
    const double w = (double)k * fit->pitch[2];
    fit->middles[slab] += (w - fit->middles[slab]) / ++fit->planes[slab];
    first = fmin(first, w), last = w;
    FOR_POINTS(point, plane)
      row_of(fit, slab, point[axes[1]])[point[axes[0]] + 1] +=
          (float)(prism->marks >> sketch_at(fit->sketch, point) & 1);
  }
  prism->centre[2] = (fmin(first, last) + last) / 2;
  prism->half[2] = (fmax(last - first, 0) + fit->pitch[2]) / 2 / (1 - 2 * END_SHARE);
}

/* The centre of the marked points across w, and their second moments about it: uu, uv and vv. */
static void weigh(Fit *fit, double moments[3]) {
  double sums[6] = {1e-9};
  for (int64_t line = 0; line < SLABS * fit->count[1]; line++)
    for (int64_t i = 0; i < fit->count[0]; i++) {
      const double u = (double)i * fit->pitch[0], v = (double)(line % fit->count[1]) * fit->pitch[1],
                   terms[6] = {1, u, v, u * u, u * v, v * v};
      for (int t = 0; t < 6; t++) sums[t] += fit->rows[line * (fit->count[0] + 2) + i + 1] * terms[t];
    }
  double *centre = fit->prism->centre;
  centre[0] = sums[1] / sums[0], centre[1] = sums[2] / sums[0];
  for (int m = 0; m < 3; m++) moments[m] = sums[3 + m] / sums[0] - centre[m / 2] * centre[(m + 1) / 2];
  for (int d = 0; d < 2; d++) fit->prism->half[d] = sqrt(3 * fmax(moments[d ? 2 : 0], 0)) + fit->pitch[d];
}

static void start_block(Prism *prism, const double moments[3], double turn) {
  prism->turn = turn;
  for (int side = 0; side < SIDE_COUNT; side++) {
    double n[2];
    outward(prism, side, n);
    prism->reach[side] =
        sqrt(3 * fmax(n[0] * n[0] * moments[0] + 2 * n[0] * n[1] * moments[1] + n[1] * n[1] * moments[2], 0));
  }
}

static void fit_sides(Fit *fit) {
  Prism *p = fit->prism;
  double moments[3], best = -1, turn = 0;
  project(fit);
  weigh(fit, moments);
  run_sums(fit->rows, SLABS * fit->count[1], fit->count[0]);
  const Prism start = *p;
  const double size = fmax(p->half[0], p->half[1]), step = fmin(p->half[0], p->half[1]) / 4;
  for (int i = 0; i < TURNS; i++) {
    start_block(p, moments, M_PI / 2 * i / TURNS);
    if (score_sides(fit) > best) best = score_sides(fit), turn = p->turn;
  }
  start_block(p, moments, turn);
  best =
      climb(fit, score_sides,
            (double *[]){p->reach, p->reach + 1, p->reach + 2, p->reach + 3, &p->turn, p->lean, p->lean + 1},
            (double[]){1, 1, 1, 1, 1 / size, 1, 1}, 7, step);
  const Prism block = *p;
  *p = start;
  p->is_round = true, p->reach[0] = sqrt(2 * fmax(moments[0] + moments[2], 0));
  const double round =
      climb(fit, score_sides, (double *[]){p->reach, p->centre, p->centre + 1, p->lean, p->lean + 1},
            (double[]){1, 1, 1, 1, 1}, 5, step);
  if (round < ROUND_ENOUGH * best || p->reach[0] > 1.5 * size) *p = block;
}

/* The patches span a square or an oblong of this many halves, to take in a turned block. */
#define PATCH_SPAN 1.4

static double patch_middle(const Prism *prism, int d, int patch) {
  return prism->centre[d] + PATCH_SPAN * prism->half[d] * ((2.0 * patch + 1) / PATCHES - 1);
}

static int patch_at(const Prism *prism, int d, double position) {
  return (int)clamp(((position - prism->centre[d]) / PATCH_SPAN / prism->half[d] + 1) * PATCHES / 2, 0,
                    PATCHES - 1);
}

static double score_ends(const Fit *fit) {
  double sums[2] = {0, 1e-9};
  for (int patch = 0; patch < PATCHES * PATCHES; patch++) {
    const double u = patch_middle(fit->prism, 0, patch % PATCHES),
                 v = patch_middle(fit->prism, 1, patch / PATCHES),
                 from = place_of(fit, 2, end_at(fit->prism, 0, u, v)),
                 to = fmax(place_of(fit, 2, end_at(fit->prism, 1, u, v)), from);
    for (int all = 0; all < 2; all++) {
      const float *column = fit->columns[all] + patch * (fit->count[2] + 2);
      sums[all] += sum_up_to(column, to) - sum_up_to(column, from);
    }
  }
  return sums[0] * sums[0] / sums[1];
}

typedef void RowVisitor(Fit *fit, Box row, double v, double w);

/* The box's rows along u, as far as they lie within the sides. */
static void for_rows(Fit *fit, double margin, RowVisitor *visit) {
  const int *axes = fit->prism->axes;
  Box firsts = fit->box;
  firsts.end[axes[0]] = firsts.begin[axes[0]] + 1;
  FOR_POINTS(first, firsts) {
    const double v = (double)first[axes[1]] * fit->pitch[1], w = (double)first[axes[2]] * fit->pitch[2];
    double span[2];
    prism_span(fit->prism, v, w, margin, span);
    Box row = {{first[0], first[1], first[2]}, {first[0] + 1, first[1] + 1, first[2] + 1}};
    row.begin[axes[0]] = (int64_t)round(place_of(fit, 0, span[0]));
    row.end[axes[0]] = (int64_t)round(place_of(fit, 0, span[1]));
    visit(fit, row, v, w);
  }
}

static void add_to_columns(Fit *fit, Box row, double v, double w) {
  (void)w;
  const Prism *prism = fit->prism;
  const int *axes = prism->axes, first = patch_at(prism, 1, v) * PATCHES;
  FOR_POINTS(point, row) {
    const int patch = first + patch_at(prism, 0, (double)point[axes[0]] * fit->pitch[0]);
    const int64_t at = patch * (fit->count[2] + 2) + point[axes[2]] + 1;
    fit->columns[0][at] += (float)(marks_across(axes[2]) >> sketch_at(fit->sketch, point) & 1);
    fit->columns[1][at]++;
  }
}

static void fit_ends(Fit *fit) {
  Prism *p = fit->prism;
  for_rows(fit, fmin(SKETCH_REACH + 2, fmin(p->half[0], p->half[1]) / 2), add_to_columns);
  for (int all = 0; all < 2; all++) run_sums(fit->columns[all], (int64_t)PATCHES * PATCHES, fit->count[2]);
  p->reach[LOW_END] = p->reach[HIGH_END] = p->half[2];
  climb(fit, score_ends,
        (double *[]){p->reach + LOW_END, p->reach + HIGH_END, p->slants[0], p->slants[0] + 1, p->slants[1],
                     p->slants[1] + 1},
        (double[]){1, 1, 1, 1, 1, 1}, 6, p->half[2] / 4);
}

static void count_kept(Fit *fit, Box row, double v, double w) {
  Prism *prism = fit->prism;
  FOR_POINTS(point, row) {
    const double u = (double)point[prism->axes[0]] * fit->pitch[0];
    if (w < end_at(prism, 0, u, v) - SKETCH_REACH - 1 || w > end_at(prism, 1, u, v) + SKETCH_REACH + 1)
      continue;
    prism->kept += prism->marks >> sketch_at(fit->sketch, point) & 1;
    prism->points++;
  }
}

Status prism_fit(const Sketch *sketch, Box box, int axis, Prism *prism, Error *err) {
  *prism = (Prism){{(axis + 1) % 3, (axis + 2) % 3, axis}, .marks = marks_along(axis) & marks_across(axis)};
  const Census census = sketch_census(sketch, box);
  if (census_count(&census, marks_along(axis)) < STRAIGHT_SHARE * census_count(&census, marks_across(axis)))
    prism->marks = marks_across(axis);
  Fit fit = {sketch, box, .prism = prism};
  for (int d = 0; d < 3; d++)
    fit.pitch[d] = sketch_pitch(sketch, prism->axes[d]), fit.count[d] = sketch->count[prism->axes[d]];
  const int64_t rows = SLABS * fit.count[1] * (fit.count[0] + 2),
                columns = (fit.count[2] + 2) * PATCHES * PATCHES;
  fit.rows = calloc((size_t)(rows + 2 * columns), sizeof *fit.rows);
  if (!fit.rows) return error_memory(err, "finding the sample");
  fit.columns[0] = fit.rows + rows, fit.columns[1] = fit.columns[0] + columns;
  fit_sides(&fit);
  fit_ends(&fit);
  for_rows(&fit, -1, count_kept);
  prism->kept /= fmax(census_count(&census, prism->marks), 1);
  free(fit.rows);
  return STATUS_OK;
}
