/* Only points deep in the solid count, and only those near the fit so far, so that other minerals do not. The
 * cupping and the drift are fitted by turns. Each is believed as far as two halves of the points agree on it.
 * Grey values here run from 0 at the survey's pores to 1 at its solid. */
#include "geometry/scan/shading_fit.h"

#include <stdlib.h>

#include "base/linear.h"
#include "base/order.h"
#include "base/quantile.h"

enum { ROUNDS = 10, PLAIN_TERMS = 4, LEAST_POINTS = 1500, LEAST_IN_SLICE = 30, MODE_BINS = 64 };

/* How far a point's neighbours may differ, and how far it may be from the fit. */
#define FLAT_RANGE 0.25
#define WINDOW 0.3

/* A slice's level is its commonest, but one this far from the usual must be commoner by a factor of 1.6. */
#define LIKELY_DRIFT 0.4

/* Each is removed from this standard deviation on, and up to this range, as shares of the contrast. */
#define LEAST_SHADING 0.03
#define MOST_SHADING 1.5

/* The solid is even if this share of it is deep and near the fit, and scatters by no more than the next. */
#define LEAST_DEEP 0.22
#define MOST_SCATTER 0.125

/* A point this much brighter than the solid is of another mineral, which counts from this share of the points
 * on. */
#define BRIGHT 0.5
#define LEAST_MINERAL 0.005

typedef struct {
  const Survey *survey;
  Shading *shading; /* until the end, its cup is the solid's whole value */
  double drifts[SURVEY_SLICES];
  GreyPoint *solid; /* the points that may be deep in the solid */
  int64_t count;
  bool is_thin;
} Fit;

typedef enum { ALL_POINTS, FIRST_HALF, SECOND_HALF } Half;

/* Tukey's biweight. */
static double weight_of(double miss) {
  const double inside = fmax(1 - miss * miss / (WINDOW * WINDOW), 0);
  return inside * inside;
}

static void scale_points(const Survey *survey, GreyPoint *points, int64_t count) {
  const float pore = (float)survey->pore, gain = (float)(1 / (survey->solid - survey->pore));
  for (GreyPoint *p = points; p < points + count; p++)
    p->value = (p->value - pore) * gain, p->low = (p->low - pore) * gain, p->high = (p->high - pore) * gain;
}

/* Moves those that may be deep in the solid to the front, or where it is thin, those on its ridges. Returns
 * how many they are. */
static int64_t sort_points(const Fit *fit, GreyPoint *points, int64_t count) {
  const double flat = fmax(FLAT_RANGE, 1.5 * fit->survey->quiet / (fit->survey->solid - fit->survey->pore));
  int64_t solid = 0;
  for (int64_t i = 0; i < count; i++) {
    const GreyPoint p = points[i];
    if (fit->is_thin ? p.high == p.value && p.value > 0.6 : p.high - p.low < flat && p.value > 0.3)
      points[i] = points[solid], points[solid++] = p;
  }
  return solid;
}

/* The halves are those along z. False if the points do not settle it. */
static bool fit_cup(const Fit *fit, int order, Half half, Shading *out) {
  double matrix[CUP_TERMS * CUP_TERMS] = {0}, vector[CUP_TERMS] = {0}, terms[CUP_TERMS];
  const int middle = fit->solid[fit->count / 2].slice;
  for (const GreyPoint *p = fit->solid; p < fit->solid + fit->count; p += 1 + fit->count / 20000) {
    if (half != ALL_POINTS && (p->slice < middle) != (half == FIRST_HALF)) continue;
    const double level = p->value - fit->drifts[p->slice],
                 weight = weight_of(level - shading_cup(fit->shading, p->x, p->y));
    shading_terms(fit->shading, p->x, p->y, terms);
    for (int a = 0; a < order && weight > 0; a++) {
      vector[a] += weight * terms[a] * level;
      for (int b = 0; b < order; b++) matrix[a * order + b] += weight * terms[a] * terms[b];
    }
  }
  for (int a = 1; a < order; a++) matrix[a * order + a] += 1e-5 * matrix[0];
  if (!linear_solve(order, matrix, vector)) return false;
  memcpy(out->cup, vector, sizeof vector);
  return true;
}

/* Of one slice, or with -1 of all. The halves are those along x. NaN if the slice has too little solid. */
static double slice_drift(const Shading *shading, const GreyPoint *points, int64_t count, int slice,
                          Half half) {
  double counts[MODE_BINS] = {0}, sums[MODE_BINS] = {0}, drift = 0, most = 0, total = 0;
  for (const GreyPoint *p = points; p < points + count; p++) {
    if ((slice >= 0 && p->slice != slice) ||
        (half != ALL_POINTS && (p->x < shading->centre[0]) != (half == FIRST_HALF)))
      continue;
    const double miss = p->value - shading_cup(shading, p->x, p->y), place = (miss + 1) * MODE_BINS / 2;
    if (place >= 0 && place < MODE_BINS) counts[(int)place]++, sums[(int)place] += miss;
  }
  for (int bin = 0; bin < MODE_BINS; bin++) {
    const double level = (bin + 0.5) * 2 / MODE_BINS - 1;
    double near = 0;
    for (int other = 0; other < MODE_BINS; other++)
      near += counts[other] * weight_of(4.0 * (other - bin) / MODE_BINS);
    near *= exp(-level * level / (2 * LIKELY_DRIFT * LIKELY_DRIFT));
    if (near > most) most = near, drift = level;
  }
  for (int round = 0; round < 4 && most > 0; round++) {
    double sum = 0;
    total = 0;
    for (int bin = 0; bin < MODE_BINS; bin++) {
      const double weight = counts[bin] > 0 ? weight_of(sums[bin] / counts[bin] - drift) : 0;
      sum += weight * sums[bin], total += weight * counts[bin];
    }
    drift = sum / total;
  }
  return total >= LEAST_IN_SLICE ? drift : NAN;
}

typedef struct {
  double count, first, second, product;
} Pairs;

static void add_pair(Pairs *pairs, double first, double second) {
  if (!isfinite(first + second)) return;
  pairs->count++, pairs->first += first, pairs->second += second, pairs->product += first * second;
}

/* The standard deviation of what the two have in common. */
static double shared_spread(const Pairs *p) {
  return p->count > 2 ? sqrt(fmax(p->product / p->count - p->first * p->second / (p->count * p->count), 0))
                      : 0;
}

/* Solid that is thin or uneven has no one grey value to follow. */
static bool is_even(const Fit *fit) {
  double solid = 0, near = 0, squares = 0;
  for (int64_t i = 0; i < fit->survey->count; i++) {
    const GreyPoint *p = fit->survey->points + i;
    const double miss = p->value - shading_cup(fit->shading, p->x, p->y) - fit->drifts[p->slice];
    solid += miss > -0.5;
    if (i < fit->count && fabs(miss) < WINDOW) near++, squares += miss * miss;
  }
  return !fit->is_thin && near > LEAST_DEEP * solid && squares < near * MOST_SCATTER * MOST_SCATTER;
}

static bool fit_both(Fit *fit) {
  fit->shading->cup[0] += slice_drift(fit->shading, fit->solid, fit->count, -1, ALL_POINTS);
  for (int round = 0; round < ROUNDS; round++) {
    if (!fit_cup(fit, round < ROUNDS / 2 ? PLAIN_TERMS : CUP_TERMS, ALL_POINTS, fit->shading)) return false;
    if (round % 3 != 1) continue;
    for (int slice = 0; slice < SURVEY_SLICES; slice++) {
      const double drift = slice_drift(fit->shading, fit->solid, fit->count, slice, ALL_POINTS);
      fit->drifts[slice] = isnan(drift) ? 0 : drift;
    }
  }
  return true;
}

/* The standard deviations of the cupping and of the drift. */
static void cross_check(const Fit *fit, double spreads[2]) {
  Shading halves[2] = {*fit->shading, *fit->shading};
  Pairs pairs[2] = {{0}};
  const bool is_split =
      fit_cup(fit, CUP_TERMS, FIRST_HALF, halves) && fit_cup(fit, CUP_TERMS, SECOND_HALF, halves + 1);
  for (const GreyPoint *p = fit->solid; p < fit->solid + fit->count && is_split; p += 1 + fit->count / 5000)
    add_pair(pairs, shading_cup(halves, p->x, p->y), shading_cup(halves + 1, p->x, p->y));
  for (int slice = 0; slice < SURVEY_SLICES; slice++)
    add_pair(pairs + 1, slice_drift(fit->shading, fit->solid, fit->count, slice, FIRST_HALF),
             slice_drift(fit->shading, fit->solid, fit->count, slice, SECOND_HALF));
  for (int kind = 0; kind < 2; kind++) spreads[kind] = shared_spread(pairs + kind);
}

/* Fits the pores' value to both changes, from the darker half of the points that are dark and darkest among
 * their neighbours. `solid` is the solid's mean value. Returns that of the pores. */
static double fit_pores(const Fit *fit, double solid) {
  double factors[3] = {0.25, 0.5, 0.5};
  for (int round = 0; round < ROUNDS; round++) {
    double matrix[9] = {0}, vector[3] = {0};
    for (const GreyPoint *p = fit->survey->points; p < fit->survey->points + fit->survey->count; p++) {
      if (p->value - p->low > 0.1F || p->value > 1) continue;
      const double terms[3] = {1, shading_cup(fit->shading, p->x, p->y) - solid, fit->drifts[p->slice]},
                   pore = factors[0] + factors[1] * terms[1] + factors[2] * terms[2],
                   miss = (p->value - pore) / fmax(solid + terms[1] + terms[2] - pore, 0.1),
                   weight = miss < 0 ? miss > -0.5 : weight_of(miss);
      for (int a = 0; a < 3; a++) {
        vector[a] += weight * terms[a] * p->value;
        for (int b = 0; b < 3; b++) matrix[3 * a + b] += weight * terms[a] * terms[b];
      }
    }
    for (int a = 1; a < 3; a++) matrix[4 * (size_t)a] += 1e-5 * matrix[0], vector[a] += 0.5e-5 * matrix[0];
    if (!linear_solve(3, matrix, vector)) break;
    factors[0] = fmin(vector[0], solid - 0.5), factors[1] = clamp(vector[1], 0, 1),
    factors[2] = clamp(vector[2], 0, 1);
  }
  fit->shading->follows[0] = factors[1], fit->shading->follows[1] = factors[2];
  return factors[0];
}

/* Fills in the sizes as they are in the survey's units, and the range of the cup. Returns the solid's mean
 * value. */
static double summarise(const Fit *fit, float *values, ShadingFound *found) {
  const Survey *survey = fit->survey;
  Shading *shading = fit->shading;
  double mean = 0, range[2] = {INFINITY, -INFINITY}, drifts[2] = {INFINITY, -INFINITY};
  int64_t bright = 0;
  for (const GreyPoint *p = survey->points; p < survey->points + survey->count; p++) {
    const double cup = shading_cup(shading, p->x, p->y), drift = fit->drifts[p->slice];
    mean += (cup + drift) / (double)survey->count;
    range[0] = fmin(range[0], cup), range[1] = fmax(range[1], cup);
    drifts[0] = fmin(drifts[0], drift), drifts[1] = fmax(drifts[1], drift);
    values[bright] = p->value;
    bright += p->value > cup + drift + BRIGHT;
  }
  const double spare = 0.25 * (range[1] - range[0]),
               middle = shading_cup(shading, shading->centre[0], shading->centre[1]);
  shading->cup_range[0] = range[0] - spare, shading->cup_range[1] = range[1] + spare;
  *found = (ShadingFound){
      (range[1] - middle > middle - range[0] ? range[1] : range[0]) - middle, drifts[1] - drifts[0],
      .mineral_share = (double)bright / (double)survey->count,
      survey->area.sign * (survey->pore + (survey->solid - survey->pore) * quantile_of(values, bright, 0.5))};
  if (found->mineral_share < LEAST_MINERAL) found->mineral_share = 0;
  return mean;
}

typedef struct {
  const Fit *fit;
  Pass pass;
  GreyPoint *points; /* a slice's for each thread */
  double *drifts;    /* for each slice of the pass */
} Tracking;

static void track_slice(void *context, int thread, int64_t z, const void *slice) {
  const Tracking *t = context;
  const Survey *survey = t->fit->survey;
  GreyPoint *points = t->points + (int64_t)thread * SURVEY_SIDE * SURVEY_SIDE;
  const int64_t count = survey_slice(&survey->area, t->pass.type, slice, points);
  scale_points(survey, points, count);
  const int64_t solid = sort_points(t->fit, points, count);
  t->drifts[t->pass.own.begin + z] = slice_drift(t->fit->shading, points, solid, 0, ALL_POINTS);
}

/* Of every slice of the sample. One with too little solid has that of the one before. */
static Status track_drift(const Volume *volume, const Fit *fit, double contrast, Comm *comm, Error *err) {
  const Box box = fit->survey->area.box;
  Tracking t = {fit, pass_plan(volume, NULL, box, 1, comm), .points = NULL};
  t.points = calloc((size_t)t.pass.threads * SURVEY_SIDE * SURVEY_SIDE, sizeof *t.points);
  t.drifts = calloc((size_t)t.pass.size[2], sizeof *t.drifts);
  float *drift = fit->shading->drift = calloc((size_t)volume_info(volume)->size[2], sizeof *drift), last = 0;
  const Status status =
      t.points && t.drifts && drift ? pass_run(&t.pass, track_slice, &t, err) : error_memory(err, "the scan");
  if (status == STATUS_OK) comm_reduce(t.pass.comm, REDUCE_SUM, t.drifts, t.pass.size[2]);
  for (int64_t z = 0; status == STATUS_OK && z < t.pass.size[2]; z++)
    drift[box.begin[2] + z] = last = isnan(t.drifts[z]) ? last : (float)(t.drifts[z] / contrast);
  free(t.points);
  free(t.drifts);
  return status;
}

/* Leaves in *found the kinds that are believed, as shares of the contrast. Uneven solid is believed only for
 * a brighter rim, and for a drift that the pores share. */
static void judge(const Fit *fit, const double spreads[2], double contrast, FlattenMode mode, bool has_phases,
                  ShadingFound *found) {
  const bool even = is_even(fit), is_forced = mode == FLATTEN_ON,
             is_likely =
                 (even || has_phases) && fmax(fabs(found->cupping), found->drift) < MOST_SHADING * contrast;
  const bool cups = even ? spreads[0] > LEAST_SHADING
                         : spreads[0] > 2 * LEAST_SHADING && found->cupping > 3 * spreads[0],
             drifts = spreads[1] > LEAST_SHADING && (even || fit->shading->follows[1] > 0.5);
  found->cupping = is_forced || (is_likely && cups) ? found->cupping / contrast : 0;
  found->drift = is_forced || (is_likely && drifts) ? found->drift / contrast : 0;
  found->is_removed = mode != FLATTEN_OFF && (found->cupping != 0 || found->drift != 0);
  if (!even || !is_likely) found->mineral_share = 0;
}

/* From the survey's units, in which the solid's and the pores' mean values are given, to the Shading's own.
 */
static void rescale(const Survey *survey, double solid, double pore, bool cups, Shading *shading) {
  const double unit = survey->solid - survey->pore, contrast = solid - pore;
  shading->pore = survey->area.sign * (survey->pore + unit * pore);
  shading->contrast = survey->area.sign * unit * contrast;
  shading->cup[0] -= solid;
  for (int t = 0; t < CUP_TERMS; t++) shading->cup[t] /= contrast;
  for (int end = 0; end < 2; end++)
    shading->cup_range[end] = cups ? (shading->cup_range[end] - solid) / contrast : 0;
}

Status shading_fit(const Volume *volume, Survey *survey, FlattenMode mode, bool has_phases, Comm *comm,
                   ShadingFound *found, Shading *shading, Error *err) {
  *found = (ShadingFound){0};
  *shading = (Shading){.cup = {1}, .cup_range = {-INFINITY, INFINITY}};
  if (!(survey->solid > survey->pore)) return STATUS_OK;
  for (int d = 0; d < 2; d++) {
    shading->half[d] = (double)(survey->area.box.end[d] - survey->area.box.begin[d]) / 2;
    shading->centre[d] = (double)survey->area.box.begin[d] + shading->half[d] - 0.5;
  }
  Fit fit = {survey, shading, .solid = survey->points};
  scale_points(survey, survey->points, survey->count);
  fit.count = sort_points(&fit, survey->points, survey->count);
  fit.is_thin = fit.count < LEAST_POINTS;
  if (fit.is_thin) fit.count = sort_points(&fit, survey->points, survey->count);
  if (fit.count < LEAST_POINTS / 3 || !fit_both(&fit)) return STATUS_OK;
  double spreads[2];
  cross_check(&fit, spreads);
  float *values = calloc((size_t)survey->count + 1, sizeof *values);
  if (!values) return error_memory(err, "the scan");
  const double solid = summarise(&fit, values, found);
  free(values);
  const double pore =
      mode == FLATTEN_ON || fmax(spreads[0], spreads[1]) > LEAST_SHADING ? fit_pores(&fit, solid) : 0;
  judge(&fit, spreads, solid - pore, mode, has_phases, found);
  if (found->is_removed && found->drift != 0) TRY(track_drift(volume, &fit, solid - pore, comm, err));
  rescale(survey, solid, pore, found->cupping != 0, shading);
  return STATUS_OK;
}
