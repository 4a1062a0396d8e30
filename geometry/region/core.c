#include "geometry/region/core.h"

#include <inttypes.h>

#include "base/order.h"

Range ellipse_span(const Ellipse *ellipse, int64_t y, int64_t width) {
  if (!ellipse) return (Range){0, width};
  const double across = ((double)y + 0.5 - ellipse->y) * (ellipse->radius_x / ellipse->radius_y);
  const double squared = ellipse->radius_x * ellipse->radius_x - across * across;
  if (!(squared >= 0)) return (Range){0, 0};
  const double begin = clamp(ceil(ellipse->x - sqrt(squared) - 0.5), 0, (double)width);
  const double end = clamp(floor(ellipse->x + sqrt(squared) + 0.5), begin, (double)width);
  return (Range){(int64_t)begin, (int64_t)end};
}

Box ellipse_box(Ellipse ellipse, const int64_t size[3]) {
  const double centre[2] = {ellipse.x, ellipse.y}, radius[2] = {ellipse.radius_x, ellipse.radius_y};
  Box box = {{0, 0, 0}, {0, 0, size[2]}};
  for (int axis = 0; axis < 2; axis++) {
    box.begin[axis] = (int64_t)clamp(round(centre[axis] - M_SQRT1_2 * radius[axis]), 0, (double)size[axis]);
    box.end[axis] = (int64_t)clamp(round(centre[axis] + M_SQRT1_2 * radius[axis]), 0, (double)size[axis]);
  }
  return box;
}

/* The input's voxels in one voxel of the grid. */
static double step(const Cut *cut, const int64_t size[3], int axis) {
  return (double)(cut->box.end[axis] - cut->box.begin[axis]) / (double)size[axis];
}

Ellipse core_on_grid(const Cut *cut, const int64_t size[3]) {
  const Core core = cut->core;
  return (Ellipse){(core.x - (double)cut->box.begin[0]) / step(cut, size, 0),
                   (core.y - (double)cut->box.begin[1]) / step(cut, size, 1),
                   core.radius / step(cut, size, 0), core.radius / cut->aspect / step(cut, size, 1)};
}

Core core_from_grid(const Cut *cut, Core circle, const int64_t size[3]) {
  return core_rounded((Core){circle.x * step(cut, size, 0) + (double)cut->box.begin[0],
                             circle.y * step(cut, size, 1) + (double)cut->box.begin[1],
                             circle.radius * step(cut, size, 0)});
}

Status core_count(const Cut *cut, const int64_t size[3], int64_t *count, Error *err) {
  const Ellipse ellipse = core_on_grid(cut, size);
  *count = 0;
  for (int64_t y = 0; y < size[1]; y++) *count += range_length(ellipse_span(&ellipse, y, size[0]));
  if (*count > 0) return STATUS_OK;
  return error_set(err, STATUS_INPUT,
                   "--core %g,%g,%g holds no voxel of the box, which spans x = %" PRId64 ":%" PRId64
                   " and y = %" PRId64 ":%" PRId64 "; give X,Y,R in the input's voxels",
                   cut->core.x, cut->core.y, cut->core.radius, cut->box.begin[0], cut->box.end[0],
                   cut->box.begin[1], cut->box.end[1]);
}

void core_apply(Mask *pore, Ellipse ellipse) {
#pragma omp parallel for
  for (int64_t line = 0; line < pore->size[1] * pore->size[2]; line++) {
    const Range span = ellipse_span(&ellipse, line % pore->size[1], pore->size[0]);
    uint64_t *row = pore->words + line * pore->row_words;
    mask_row_fill(row, 0, span.begin, false);
    mask_row_fill(row, span.end, pore->size[0], false);
  }
}
