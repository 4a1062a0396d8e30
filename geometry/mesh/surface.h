/* A mesh on its way from a list of triangles to closed, consistently wound shells. Lengths are the file's. */
#pragma once

#include "base/order.h"
#include "geometry/vector.h"
#include "io/stl.h"

/* Face 2 a of the bounding box is its low end along axis a, and face 2 a + 1 its high end. */
enum { BOX_FACES = 6, ALL_FACES = (1 << BOX_FACES) - 1 };

typedef struct {
  Triangles triangles; /* the file's, then those that close its openings */
  int64_t given;       /* how many are the file's */
  Vector low, high;    /* their bounding box */
  double tolerance;    /* points this close are the same but for round-off */

  /* Union-find on triangles: 2 * the parent's number, which is never higher, + 1 if the two are wound against
   * each other. surface_number_shells turns it into each triangle's shell. */
  uint32_t *group;
  int64_t group_capacity, shells;

  int cut_faces;    /* one bit for each face of the box at which the mesh is open */
  bool wrapped;     /* an opening spans several faces, and is closed by triangles outside the box */
  int base_winding; /* the winding number of what is not inside */
} Surface;

void surface_release(Surface *surface);

/* Removes collapsed triangles, and sets `given` and the bounding box. */
void surface_tidy(Surface *surface);

/* The lowest triangle of a group. Toggles *reversed if `triangle` is wound against it. */
int64_t surface_find(Surface *surface, int64_t triangle, bool *reversed);

/* Joins two triangles' groups; `reversed` says that the two are wound against each other. */
void surface_join(Surface *surface, int64_t a, int64_t b, bool reversed);

/* Adds a triangle to the group of `owner`. False if memory runs out. */
bool surface_add(Surface *surface, Vector a, Vector b, Vector c, int64_t owner);

void surface_number_shells(Surface *surface);

/* The faces of the box, one bit each, that a point lies within `distance` of. */
int surface_faces_near(const Surface *surface, const float point[3], double distance);

/* The faces of the box that a triangle lies in. */
int surface_faces_covered(const Surface *surface, int64_t triangle);

static inline Vector surface_extent(const Surface *surface) {
  return vector_subtract(surface->high, surface->low);
}

static inline Vector surface_centre(const Surface *surface) {
  return vector_step(surface->low, 0.5, surface_extent(surface));
}

static inline double surface_longest_side(const Surface *surface) {
  const Vector extent = surface_extent(surface);
  return fmax(extent.at[0], fmax(extent.at[1], extent.at[2]));
}

static inline Vector area_vector(const Triangle *triangle) {
  Vector normal;
  triangle_area_normal(triangle, normal.at);
  return normal;
}

static inline void triangle_reverse(Triangle *triangle) {
  const Triangle before = *triangle;
  for (int axis = 0; axis < 3; axis++) {
    triangle->corner[1][axis] = before.corner[2][axis];
    triangle->corner[2][axis] = before.corner[1][axis];
  }
}

/* Orders points by x, then y, then z. */
static inline int corners_compare(const float a[3], const float b[3]) {
  const int axis = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
  return ORDER_OF(a[axis], b[axis]);
}
