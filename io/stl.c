#include "io/stl.h"

#include "base/grow.h"

bool triangles_append(Triangles *list, const Triangle *triangle) {
  Triangle *items = grow(list->items, &list->capacity, list->count + 1, sizeof *items);
  if (!items) return false;
  list->items = items;
  items[list->count++] = *triangle;
  return true;
}

bool triangle_is_collapsed(const Triangle *triangle) {
  const float(*corner)[3] = triangle->corner;
  return corners_equal(corner[0], corner[1]) || corners_equal(corner[1], corner[2]) ||
         corners_equal(corner[2], corner[0]);
}

void triangle_area_normal(const Triangle *triangle, double normal[3]) {
  double u[3], v[3];
  for (int axis = 0; axis < 3; axis++) {
    u[axis] = (double)triangle->corner[1][axis] - triangle->corner[0][axis];
    v[axis] = (double)triangle->corner[2][axis] - triangle->corner[0][axis];
  }
  normal[0] = (u[1] * v[2] - u[2] * v[1]) / 2;
  normal[1] = (u[2] * v[0] - u[0] * v[2]) / 2;
  normal[2] = (u[0] * v[1] - u[1] * v[0]) / 2;
}
