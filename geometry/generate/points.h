/* Points in a periodic box, sorted into bins so that neighbours are found quickly. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "geometry/vector.h"

typedef struct {
  Vector period;
  int64_t count;
  Vector *items;
  int64_t bins[3];
  int32_t *first, *next; /* each bin's first point, and each point's successor in its bin, or -1 */
} Points;

typedef struct {
  int64_t point;
  Vector offset; /* to one periodic image of it */
  double distance2;
} Neighbour;

/* Zero-initialised, it is an empty list. `items` is released with free. */
typedef struct {
  int64_t count, capacity;
  Neighbour *items;
} Neighbours;

/* `count` points at the origin. Call points_release afterwards, on failure too. */
Status points_create(Points *points, Vector period, int64_t count, Error *err);
void points_release(Points *points);

/* Wraps the points into the box and bins them. Call it after moving any. */
void points_sort(Points *points);

/* Lists every image within `radius` of a point, other than itself. False if memory runs out. */
bool points_near(const Points *points, int64_t point, double radius, Neighbours *near);
