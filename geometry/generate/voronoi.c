/* An edge is the line where a seed's bisecting planes with two neighbours meet, clipped by its planes with
 * all the others. No polyhedron is built, so seeds in degenerate positions need no special care. */
#include "geometry/generate/voronoi.h"

#include <stdlib.h>

#include "base/order.h"
#include "geometry/generate/segments.h"

#define ROUND_OFF 1e-9

static int nearer_first(const void *left, const void *right) {
  return ORDER_OF(((const Neighbour *)left)->distance2, ((const Neighbour *)right)->distance2);
}

/* The edge shared with neighbours j and k, relative to the seed and at most `limit` each way; or false. */
static bool shared_edge(const Neighbours *near, int64_t j, int64_t k, double limit, Segment *edge) {
  const Neighbour *a = &near->items[j], *b = &near->items[k];
  const Vector normal = vector_cross(a->offset, b->offset);
  const double normal2 = vector_dot(normal, normal);
  if (normal2 < ROUND_OFF * a->distance2 * b->distance2) return false;
  const Vector chord = vector_step(vector_scale(b->offset, a->distance2), -b->distance2, a->offset);
  const Vector centre = vector_scale(vector_cross(chord, normal), 0.5 / normal2); /* the circumcentre */
  const Vector along = vector_scale(normal, 1 / sqrt(normal2));
  double low = -limit, high = limit;
  for (int64_t i = 0; i < near->count; i++) {
    if (i == j || i == k) continue;
    const double slope = vector_dot(near->items[i].offset, along);
    const double room = near->items[i].distance2 / 2 - vector_dot(near->items[i].offset, centre);
    if (slope > ROUND_OFF) high = fmin(high, room / slope);
    else if (slope < -ROUND_OFF) low = fmax(low, room / slope);
    else if (room < -ROUND_OFF) return false;
    if (high - low < ROUND_OFF) return false;
  }
  *edge = (Segment){vector_step(centre, low, along), vector_step(centre, high, along)};
  return true;
}

/* Counts the edges for which `seed` has the lowest number of the three cells, and stores up to `room` of
 * them. Returns -1 if a seed beyond `radius` could still cut the cell. */
static int64_t own_edges(const Points *seeds, int64_t seed, const Neighbours *near, double radius,
                         Segment *edges, int64_t room) {
  int64_t found = 0, owned = 0;
  for (int64_t j = 0; j < near->count; j++)
    for (int64_t k = 0; k < j; k++) {
      Segment edge;
      if (!shared_edge(near, j, k, radius, &edge)) continue;
      if (2 * fmax(vector_length(edge.from), vector_length(edge.to)) > radius) return -1;
      found++;
      if (near->items[j].point < seed || near->items[k].point < seed) continue;
      if (owned < room)
        edges[owned] =
            (Segment){vector_add(seeds->items[seed], edge.from), vector_add(seeds->items[seed], edge.to)};
      owned++;
    }
  return found > 0 ? owned : -1;
}

/* As own_edges, searching as far as is needed. Returns -1 if memory runs out. */
static int64_t cell_edges(const Points *seeds, int64_t seed, Neighbours *near, Segment *edges, int64_t room) {
  int64_t count = -1;
  double radius = 1.5;
  while (count < 0 && points_near(seeds, seed, radius, near)) {
    if (near->count > 0) qsort(near->items, (size_t)near->count, sizeof *near->items, nearer_first);
    count = own_edges(seeds, seed, near, radius, edges, room);
    radius *= 1.2;
  }
  return count;
}

/* Without `edges`, sets ends[seed + 1] to each cell's count. With them, stores each cell's from ends[seed].
 */
static bool visit_cells(const Points *seeds, int64_t *ends, Segment *edges) {
  bool ok = true;
#pragma omp parallel reduction(&& : ok)
  {
    Neighbours near = {0};
#pragma omp for schedule(dynamic, 16)
    for (int64_t seed = 0; seed < seeds->count; seed++) {
      const int64_t count =
          edges ? cell_edges(seeds, seed, &near, edges + ends[seed], ends[seed + 1] - ends[seed])
                : cell_edges(seeds, seed, &near, NULL, 0);
      if (!edges) ends[seed + 1] = count;
      ok = ok && count >= 0;
    }
    free(near.items);
  }
  return ok;
}

Status voronoi_field(const Points *seeds, LevelField *field, Error *err) {
  int64_t *ends = calloc((size_t)seeds->count + 1, sizeof *ends);
  Status status = ends && visit_cells(seeds, ends, NULL) ? STATUS_OK : error_memory(err, "the foam's cells");
  if (status == STATUS_OK) {
    for (int64_t seed = 0; seed < seeds->count; seed++) ends[seed + 1] += ends[seed];
    status = segments_create(field, seeds->period, ends[seeds->count], err);
  }
  if (status == STATUS_OK && !visit_cells(seeds, ends, field->segments))
    status = error_memory(err, "the foam's cells");
  free(ends);
  return status;
}
