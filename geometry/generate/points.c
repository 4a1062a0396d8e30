#include "geometry/generate/points.h"

#include "base/grow.h"

static int64_t bin_count(const Points *points) {
  return points->bins[0] * points->bins[1] * points->bins[2];
}

Status points_create(Points *points, Vector period, int64_t count, Error *err) {
  *points = (Points){.period = period, .count = count};
  const double spacing = fmax(1, cbrt(period.at[0] * period.at[1] * period.at[2] / (double)count));
  for (int axis = 0; axis < 3; axis++) points->bins[axis] = (int64_t)fmax(period.at[axis] / spacing, 1);
  points->items = calloc((size_t)count, sizeof *points->items);
  points->next = calloc((size_t)count, sizeof *points->next);
  points->first = calloc((size_t)bin_count(points), sizeof *points->first);
  return points->items && points->next && points->first ? STATUS_OK : error_memory(err, "the packing");
}

void points_release(Points *points) {
  free(points->items);
  free(points->first);
  free(points->next);
}

/* Counts on through the box's periodic images. */
static int64_t bin_along(const Points *points, int axis, double position) {
  return (int64_t)floor(position / points->period.at[axis] * (double)points->bins[axis]);
}

void points_sort(Points *points) {
  for (int64_t bin = 0; bin < bin_count(points); bin++) points->first[bin] = -1;
  for (int64_t i = 0; i < points->count; i++) {
    int64_t bin = 0;
    for (int axis = 2; axis >= 0; axis--) {
      double *position = &points->items[i].at[axis];
      *position -= points->period.at[axis] * floor(*position / points->period.at[axis]);
      const int64_t along = bin_along(points, axis, fmax(*position, 0)), bins = points->bins[axis];
      bin = bin * bins + (along < bins ? along : bins - 1);
    }
    points->next[i] = points->first[bin];
    points->first[bin] = (int32_t)i;
  }
}

static bool search_bin(const Points *points, int64_t point, const int64_t place[3], double radius,
                       Neighbours *near) {
  Vector centre = points->items[point];
  int64_t bin = 0;
  bool home = true;
  for (int axis = 2; axis >= 0; axis--) {
    int64_t along = place[axis], turns = 0;
    for (; along < 0; turns--) along += points->bins[axis];
    for (; along >= points->bins[axis]; turns++) along -= points->bins[axis];
    centre.at[axis] -= (double)turns * points->period.at[axis];
    bin = bin * points->bins[axis] + along;
    home = home && turns == 0;
  }
  for (int64_t other = points->first[bin]; other >= 0; other = points->next[other]) {
    const Vector offset = vector_subtract(points->items[other], centre);
    const double distance2 = vector_dot(offset, offset);
    if (distance2 >= radius * radius || (home && other == point)) continue;
    Neighbour *items = grow(near->items, &near->capacity, near->count + 1, sizeof *items);
    if (!items) return false;
    near->items = items;
    items[near->count++] = (Neighbour){other, offset, distance2};
  }
  return true;
}

bool points_near(const Points *points, int64_t point, double radius, Neighbours *near) {
  int64_t low[3], high[3], place[3];
  for (int axis = 0; axis < 3; axis++) {
    low[axis] = bin_along(points, axis, points->items[point].at[axis] - radius);
    high[axis] = bin_along(points, axis, points->items[point].at[axis] + radius);
  }
  near->count = 0;
  for (place[2] = low[2]; place[2] <= high[2]; place[2]++)
    for (place[1] = low[1]; place[1] <= high[1]; place[1]++)
      for (place[0] = low[0]; place[0] <= high[0]; place[0]++)
        if (!search_bin(points, point, place, radius, near)) return false;
  return true;
}
