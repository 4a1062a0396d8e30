#include "geometry/scan/survey.h"

#include <stdlib.h>

#include "base/order.h"
#include "base/quantile.h"

enum { REACH = 2, SPAN = 2 * REACH + 3, EACH = SURVEY_SIDE * SURVEY_SIDE };

/* Those that keep a point's neighbours within the area, where it is wide enough. */
static Range places_within(int64_t length) {
  const int64_t margin = length > 2 * SPAN ? SPAN / 2 : 0;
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

/* A sleeve has edges too, so only those count that lie towards the middle of them all. */
static void find_sides(Survey *survey, float *values) {
  const GreyPoint *points = survey->points, *end = points + survey->count;
  int64_t count = 0;
  for (const GreyPoint *p = points; p < end; p++) values[count] = p->high - p->low, count += p->high > p->low;
  /* The lower quartile of noise alone, as the quietest points foretell it. */
  survey->quiet = fmin(quantile_of(values, count, 0.25), 2.2 * quantile_of(values, count, 0.02));
  const double steep = quantile_of(values, count, 0.998),
               least = clamp(3.3 * survey->quiet, 0.1 * steep, 0.6 * steep);
  double sums[4] = {0};
  for (const GreyPoint *p = points; p < end; p++)
    if (p->high - p->low >= least)
      sums[0]++, sums[1] += p->x, sums[2] += p->y, sums[3] += (double)p->x * p->x + (double)p->y * p->y;
  const double x = sums[1] / sums[0], y = sums[2] / sums[0], square = sums[3] / sums[0] - x * x - y * y;
  for (int wide = 0; wide < 2 && (wide == 0 || count < 100); wide++)
    for (int is_solid = 0; is_solid < 2; is_solid++) {
      count = 0;
      for (const GreyPoint *p = points; p < end; p++) {
        values[count] = is_solid ? p->high : p->low;
        count += p->high - p->low >= least &&
                 (wide || (p->x - x) * (p->x - x) + (p->y - y) * (p->y - y) < 0.6 * square);
      }
      *(is_solid ? &survey->solid : &survey->pore) = quantile_of(values, count, is_solid ? 0.5 : 0.25);
    }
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
