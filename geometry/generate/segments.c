#include "geometry/generate/segments.h"

#include <stdlib.h>

/* The points along each axis from which a radius is fitted; they give the porosity to about 3e-4. */
enum { FIT_POINTS = 160 };

/* Lowers the squared distances of the patch's points that lie between `low` and `high`. */
static void draw_segment(Vector from, Vector along, const double low[2], const double high[2],
                         const Patch *patch, float *squares) {
  int64_t begin[2], end[2];
  for (int axis = 0; axis < 2; axis++) {
    const double first = patch->first.at[axis], step = patch->step.at[axis];
    begin[axis] = (int64_t)fmax(ceil((low[axis] - first) / step), 0);
    end[axis] = (int64_t)fmin(floor((high[axis] - first) / step) + 1, (double)patch->count[axis]);
  }
  const double inverse = segment_inverse_square(along);
  const Vector corner = vector_subtract(patch->first, from);
  for (int64_t y = begin[1]; y < end[1]; y++)
    for (int64_t x = begin[0]; x < end[0]; x++) {
      const Vector point =
          vector_add(corner, (Vector){{(double)x * patch->step.at[0], (double)y * patch->step.at[1], 0}});
      const float square = (float)segment_distance_squared(point, along, inverse);
      float *value = &squares[y * patch->count[0] + x];
      *value = square < *value ? square : *value;
    }
}

/* Draws every periodic image of a segment that comes within reach of the patch. */
static void draw_images(const LevelField *field, const Segment *segment, const Patch *patch, float *squares) {
  const double *period = field->period.at;
  double low[3], high[3];
  int64_t first[3], last[3];
  for (int axis = 2; axis >= 0; axis--) {
    const double a = segment->from.at[axis], b = segment->to.at[axis], start = patch->first.at[axis];
    const double span = axis < 2 ? (double)(patch->count[axis] - 1) * patch->step.at[axis] : 0;
    low[axis] = (a < b ? a : b) - field->high;
    high[axis] = (a < b ? b : a) + field->high;
    first[axis] = (int64_t)ceil((start - high[axis]) / period[axis]);
    last[axis] = (int64_t)floor((start + span - low[axis]) / period[axis]);
    if (first[axis] > last[axis]) return;
  }
  const Vector along = vector_subtract(segment->to, segment->from);
  for (int64_t k = first[2]; k <= last[2]; k++)
    for (int64_t j = first[1]; j <= last[1]; j++)
      for (int64_t i = first[0]; i <= last[0]; i++) {
        const Vector shift = {{(double)i * period[0], (double)j * period[1], (double)k * period[2]}};
        draw_segment(vector_add(segment->from, shift), along,
                     (double[]){low[0] + shift.at[0], low[1] + shift.at[1]},
                     (double[]){high[0] + shift.at[0], high[1] + shift.at[1]}, patch, squares);
      }
}

static bool sample_distance(const LevelField *field, const Patch *patch, float *values) {
  const int64_t count = patch->count[0] * patch->count[1];
  for (int64_t i = 0; i < count; i++) values[i] = (float)(field->high * field->high);
  for (int64_t i = 0; i < field->segment_count; i++) draw_images(field, &field->segments[i], patch, values);
  for (int64_t i = 0; i < count; i++) values[i] = sqrtf(values[i]);
  return true;
}

Status segments_create(LevelField *field, Vector period, int64_t count, Error *err) {
  *field = (LevelField){.sample = sample_distance, .period = period, .segment_count = count};
  field->segments = calloc((size_t)count, sizeof *field->segments);
  return field->segments ? STATUS_OK : error_memory(err, "the spheres or struts");
}

Status segments_fit_radius(LevelField *field, double porosity, Error *err) {
  const Sampling grid = {{FIT_POINTS, FIT_POINTS, FIT_POINTS}, vector_scale(field->period, 1.0 / FIT_POINTS)};
  field->level = 0.08;
  do {
    field->high = 2 * field->level;
    TRY(level_field_fit(field, &grid, true, porosity, err));
  } while (field->level == field->high);
  return STATUS_OK;
}

void segments_limit(LevelField *field, const Sampling *grid) {
  field->high = field->level + 1.5 * grid->step.at[0];
}
