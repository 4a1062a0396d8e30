#include "geometry/mesh/surface.h"

#include "base/grow.h"

void surface_release(Surface *surface) {
  free(surface->triangles.items);
  free(surface->group);
}

void surface_tidy(Surface *surface) {
  Triangle *items = surface->triangles.items;
  const int64_t count = surface->triangles.count;
  float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
  int64_t kept = count;
#pragma omp parallel for reduction(min : low[:3], kept) reduction(max : high[:3])
  for (int64_t i = 0; i < count; i++) {
    if (triangle_is_collapsed(&items[i])) {
      kept = i < kept ? i : kept;
      continue;
    }
    for (int corner = 0; corner < 3; corner++)
      for (int axis = 0; axis < 3; axis++) {
        const float position = items[i].corner[corner][axis];
        low[axis] = position < low[axis] ? position : low[axis];
        high[axis] = position > high[axis] ? position : high[axis];
      }
  }
  for (int64_t i = kept; i < count; i++)
    if (!triangle_is_collapsed(&items[i])) items[kept++] = items[i];
  surface->given = surface->triangles.count = kept;
  surface->low = vector_from(low);
  surface->high = vector_from(high);
}

int64_t surface_find(Surface *surface, int64_t triangle, bool *reversed) {
  uint32_t *group = surface->group;
  while (group[triangle] >> 1 != triangle) {
    group[triangle] = group[group[triangle] >> 1] ^ (group[triangle] & 1); /* halves the path */
    *reversed ^= group[triangle] & 1;
    triangle = group[triangle] >> 1;
  }
  return triangle;
}

void surface_join(Surface *surface, int64_t a, int64_t b, bool reversed) {
  a = surface_find(surface, a, &reversed);
  b = surface_find(surface, b, &reversed);
  if (a != b) surface->group[a > b ? a : b] = (uint32_t)(2 * (a < b ? a : b) + reversed);
}

bool surface_add(Surface *surface, Vector a, Vector b, Vector c, int64_t owner) {
  const int64_t count = surface->triangles.count;
  uint32_t *group =
      count < INT32_MAX ? grow(surface->group, &surface->group_capacity, count + 1, sizeof *group) : NULL;
  if (!group) return false;
  surface->group = group;
  group[count] = (uint32_t)(2 * owner);
  Triangle triangle;
  vector_store(a, triangle.corner[0]);
  vector_store(b, triangle.corner[1]);
  vector_store(c, triangle.corner[2]);
  return triangles_append(&surface->triangles, &triangle);
}

void surface_number_shells(Surface *surface) {
  uint32_t *group = surface->group;
  for (int64_t i = 0; i < surface->triangles.count; i++)
    group[i] = group[i] >> 1 == i ? (uint32_t)surface->shells++ : group[group[i] >> 1];
}

int surface_faces_near(const Surface *surface, const float point[3], double distance) {
  int faces = 0;
  for (int axis = 0; axis < 3; axis++) {
    if (point[axis] - surface->low.at[axis] <= distance) faces |= 1 << 2 * axis;
    if (surface->high.at[axis] - point[axis] <= distance) faces |= 2 << 2 * axis;
  }
  return faces;
}

int surface_faces_covered(const Surface *surface, int64_t triangle) {
  int faces = ALL_FACES;
  for (int k = 0; k < 3 && faces; k++)
    faces &= surface_faces_near(surface, surface->triangles.items[triangle].corner[k], surface->tolerance);
  return faces;
}
