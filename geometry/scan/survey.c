#include "geometry/scan/survey.h"

#include <stdlib.h>

#include "base/order.h"
#include "base/quantile.h"

enum { REACH = 2, SPAN = 2 * REACH + 3, EACH = SURVEY_SIDE * SURVEY_SIDE };

/* Those that keep a point's neighbours within the area, where it is wide enough. */
static Range places_within(int64_t length) {
  const int64_t margin = length > 2L * SPAN ? SPAN / 2 : 0;
  return (Range){margin, length - margin};
}

static int64_t spread(Range range, int64_t i, int64_t count) {
  return range.begin + (2 * i + 1) * range_length(range) / (2 * count);
}

static float mean_about(double block[SPAN][SPAN], int row, int column) {
  double sum = 0;
  for (int j = row - 1; j <= row + 1; j++)
    sum += block[j][column - 1] + block[j][column] + block[j][column + 1];
  return (float)(sum / 9);
}

static bool read_point(const SurveyArea *area, ScalarType type, const void *slice, int64_t x, int64_t y,
                       GreyPoint *point) {
  const int64_t width = area->box.end[0] - area->box.begin[0], height = area->box.end[1] - area->box.begin[1],
                first = clamp_whole(x - SPAN / 2, 0, width), end = clamp_whole(x + SPAN / 2 + 1, 0, width),
                skip = first - x + SPAN / 2;
  double block[SPAN][SPAN];
  for (int j = 0; j < SPAN; j++) {
    const size_t at = (size_t)(clamp_whole(y + j - SPAN / 2, 0, height - 1) * width + first);
    scalars_to_double(type, (const char *)slice + at * scalar_bytes(type), end - first, block[j] + skip);
    for (int64_t i = 0; end - first < SPAN && i < SPAN; i++)
      block[j][i] = block[j][clamp_whole(i, skip, skip + end - first - 1)];
  }
  const float value = area->sign * mean_about(block, SPAN / 2, SPAN / 2),
              stored = (float)block[SPAN / 2][SPAN / 2];
  *point = (GreyPoint){
      (float)(area->box.begin[0] + x), (float)(area->box.begin[1] + y), stored, value, value, value, 0};
  float sum = value;
  for (int way = 0; way < 4; way++) {
    const int offset = way % 2 ? REACH : -REACH;
    const float other =
        area->sign * mean_about(block, SPAN / 2 + way / 2 * offset, SPAN / 2 + (1 - way / 2) * offset);
    point->low = other < point->low ? other : point->low,
    point->high = other > point->high ? other : point->high;
    sum += other;
  }
  return fabsf(sum) < 1e18F;
}

int64_t survey_slice(const SurveyArea *area, ScalarType type, const void *slice, GreyPoint *points) {
  const int64_t width = area->box.end[0] - area->box.begin[0];
  const Range columns = places_within(width), rows = places_within(area->box.end[1] - area->box.begin[1]);
  const int64_t across = clamp_whole(range_length(columns), 1, SURVEY_SIDE),
                down = clamp_whole(range_length(rows), 1, SURVEY_SIDE);
  Ellipse inner = area->core;
  inner.radius_x -= (double)columns.begin, inner.radius_y -= (double)columns.begin;
  int64_t count = 0;
  for (int64_t j = 0; j < down; j++) {
    const int64_t y = spread(rows, j, down);
    const Range span = ellipse_span(area->has_core ? &inner : NULL, y, width);
    for (int64_t i = 0; i < across; i++) {
      const int64_t x = spread(columns, i, across);
      if (x >= span.begin && x < span.end) count += read_point(area, type, slice, x, y, points + count);
    }
  }
  return count;
}

typedef struct {
  Survey *survey;
  Pass pass;
  int64_t counts[SURVEY_SLICES];
} Reading;

/* Which of the survey's slices this is, or -1. */
static int slice_number(const Pass *pass, int64_t z) {
  const int64_t count = clamp_whole(pass->size[2], 1, SURVEY_SLICES), number = z * count / pass->size[2];
  return spread((Range){0, pass->size[2]}, number, count) == z ? (int)number : -1;
}

static bool wants_slice(const void *context, int64_t z) {
  return slice_number(&((const Reading *)context)->pass, z) >= 0;
}

static void visit_slice(void *context, int thread, int64_t z, const void *slice) {
  (void)thread;
  Reading *r = context;
  const int number = slice_number(&r->pass, z);
  r->counts[number] =
      survey_slice(&r->survey->area, r->pass.type, slice, r->survey->points + (int64_t)number * EACH);
}

static bool has_few_values(const Survey *survey) {
  float seen[FEW_VALUES + 1];
  int count = 0;
  for (int64_t i = 0; i < survey->count && count <= FEW_VALUES; i++) {
    int known = 0;
    while (known < count && seen[known] != survey->points[i].stored) known++;
    if (known == count) seen[count++] = survey->points[i].stored;
  }
  return count <= FEW_VALUES;
}

/* A sleeve has edges too, so only the points count that lie towards the middle of all edges. */
typedef struct {
  double x, y, square; /* of a circle; the last is that of its radius */
  float ceiling;       /* to which bright values are held */
  double least;        /* the step of an edge */
} EdgeRule;

static bool is_within(const EdgeRule *rule, const GreyPoint *p) {
  return (p->x - rule->x) * (p->x - rule->x) + (p->y - rule->y) * (p->y - rule->y) < rule->square;
}

static float step_of(const EdgeRule *rule, const GreyPoint *p) {
  return fminf(p->high, rule->ceiling) - p->low;
}

typedef enum { OF_VALUES, OF_STEPS, OF_LOWS, OF_HIGHS } Quantity;

/* Of the points within the circle. The last two are of edges alone. */
static double quantile(const Survey *survey, const EdgeRule *rule, Quantity quantity, double share,
                       float *values) {
  int64_t count = 0;
  for (const GreyPoint *p = survey->points; p < survey->points + survey->count; p++) {
    const float step = step_of(rule, p);
    values[count] = (float[]){p->value, step, p->low, p->low + step}[quantity];
    count += is_within(rule, p) &&
             (quantity == OF_VALUES || (quantity == OF_STEPS ? step > 0 : step >= rule->least));
  }
  return quantile_of(values, count, share);
}

static double least_step(const Survey *survey, const EdgeRule *rule, float *values) {
  const double steep = quantile(survey, rule, OF_STEPS, 0.998, values);
  return clamp(3.3 * survey->quiet, 0.1 * steep, 0.6 * steep);
}

/* Where much of the scan is of one bright value, well above the darkest, anything brighter is a mineral, and
 * is held to that. */
static void find_sides(Survey *survey, float *values) {
  EdgeRule rule = {.square = INFINITY, .ceiling = INFINITY};
  /* The lower quartile of noise alone, as the quietest points foretell it. */
  survey->quiet = fmin(quantile(survey, &rule, OF_STEPS, 0.25, values),
                       2.2 * quantile(survey, &rule, OF_STEPS, 0.02, values));
  rule.least = least_step(survey, &rule, values);
  double sums[4] = {0};
  for (const GreyPoint *p = survey->points; p < survey->points + survey->count; p++)
    if (step_of(&rule, p) >= rule.least)
      sums[0]++, sums[1] += p->x, sums[2] += p->y, sums[3] += (double)p->x * p->x + (double)p->y * p->y;
  rule.x = sums[1] / sums[0], rule.y = sums[2] / sums[0];
  rule.square = 0.5 * (sums[3] / sums[0] - rule.x * rule.x - rule.y * rule.y);
  const double bright = quantile(survey, &rule, OF_VALUES, 0.85, values),
               dark = quantile(survey, &rule, OF_VALUES, 0.01, values);
  const bool is_level = bright - quantile(survey, &rule, OF_VALUES, 0.65, values) < 0.14 * (bright - dark);
  if (is_level && bright - dark > 3.3 * survey->quiet)
    rule.ceiling = (float)bright, rule.least = least_step(survey, &rule, values);
  if (isnan(quantile(survey, &rule, OF_LOWS, 0, values))) rule.square = INFINITY;
  survey->pore = quantile(survey, &rule, OF_LOWS, 0.25, values);
  survey->solid = quantile(survey, &rule, OF_HIGHS, 0.5, values);
}

Status survey_take(const Volume *volume, SurveyArea area, Comm *comm, Survey *survey, Error *err) {
  *survey = (Survey){area, calloc((size_t)EACH * SURVEY_SLICES, sizeof(GreyPoint)), .count = 0};
  float *values = calloc((size_t)EACH * SURVEY_SLICES + 1, sizeof *values);
  Reading r = {survey, pass_plan(volume, NULL, area.box, 1, NULL), {0}};
  r.pass.wants = wants_slice;
  const Status status =
      values && survey->points ? pass_run(&r.pass, visit_slice, &r, err) : error_memory(err, "the scan");
  for (int number = 0; number < SURVEY_SLICES; number++)
    for (int64_t i = 0; i < r.counts[number]; i++) {
      survey->points[survey->count] = survey->points[(int64_t)number * EACH + i];
      survey->points[survey->count++].slice = number;
    }
  if (status == STATUS_OK) find_sides(survey, values);
  survey->has_few_values = has_few_values(survey);
  free(values);
  return comm_agree(comm, status, err);
}
