/* The grid is cut into layers along z. A thread gathers one layer's crossings triangle by triangle, then
 * sorts them by ray. Positions stay below 2^31, so twice a triangle's area fits in 64 bits. */
#include "geometry/mesh/rays.h"

#include "base/grow.h"

enum { LAYER_LIMIT = 128 };

/* The layers that a triangle meets; begin == end if none. */
typedef struct {
  uint8_t begin, end;
} LayerRange;

typedef struct {
  int64_t begin, end; /* planes */
  int64_t count, capacity;
  Crossing *crossings;
} Layer;

static int64_t lower(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static int64_t higher(int64_t a, int64_t b) {
  return a > b ? a : b;
}

/* For a positive divisor. */
static int64_t divide_down(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}

static int64_t centre_of(int64_t cell) {
  return cell * SUBCELLS + SUBCELLS / 2;
}

/* Narrows the cells *begin ... *end - 1 along an axis to those whose centres a triangle spans. */
static void narrow_to_triangle(const RayGrid *grid, const Triangle *triangle, int axis, int64_t *begin,
                               int64_t *end) {
  const int64_t a = rays_snap(grid, triangle->corner[0], axis),
                b = rays_snap(grid, triangle->corner[1], axis),
                c = rays_snap(grid, triangle->corner[2], axis);
  *begin = higher(*begin, first_cell_from(lower(a, lower(b, c))));
  *end = lower(*end, first_cell_from(higher(a, higher(b, c))));
}

/* Twice the area, seen along x, of the triangle from a to b to (y, z). */
static int64_t turn(const int64_t a[3], const int64_t b[3], int64_t y, int64_t z) {
  return (b[1] - a[1]) * (z - a[2]) - (b[2] - a[2]) * (y - a[1]);
}

/* Narrows a plane's rays to those on the left of the side from a to b. A ray through the side counts as moved
 * a little towards +y, and far less towards +z. */
static void narrow_to_side(const int64_t a[3], const int64_t b[3], int64_t z, int64_t *begin, int64_t *end) {
  const int64_t slope = (b[2] - a[2]) * SUBCELLS;
  const bool owns_ties = slope < 0 || (slope == 0 && b[1] > a[1]);
  const int64_t margin = turn(a, b, centre_of(0), centre_of(z)) - !owns_ties;
  if (slope > 0) *end = lower(*end, divide_down(margin, slope) + 1);
  else if (slope < 0) *begin = higher(*begin, -divide_down(margin, -slope));
  else if (margin < 0) *end = *begin;
}

/* Where a ray meets the plane of a triangle that turns left, rounded up. */
static int32_t crossing_x(const int64_t *corner[3], int64_t area, int64_t y, int64_t z) {
  __int128 sum = 0;
  for (int k = 0; k < 3; k++)
    sum +=
        (__int128)turn(corner[(k + 1) % 3], corner[(k + 2) % 3], centre_of(y), centre_of(z)) * corner[k][0];
  const int64_t x = (int64_t)(sum / area);
  return (int32_t)(x + ((__int128)x * area < sum));
}

static bool cross_triangle(const Surface *surface, int64_t index, const RayGrid *grid, Layer *layer) {
  const Triangle *triangle = &surface->triangles.items[index];
  int64_t point[3][3], z_begin = layer->begin, z_end = layer->end;
  for (int k = 0; k < 9; k++) point[k / 3][k % 3] = rays_snap(grid, triangle->corner[k / 3], k % 3);
  const int64_t area = turn(point[0], point[1], point[2][1], point[2][2]);
  if (area == 0) return true;
  const int64_t *corner[3] = {point[0], point[area > 0 ? 1 : 2], point[area > 0 ? 2 : 1]};
  narrow_to_triangle(grid, triangle, 2, &z_begin, &z_end);
  for (int64_t z = z_begin; z < z_end; z++) {
    int64_t begin = grid->cells.begin[1], end = grid->cells.end[1];
    for (int k = 0; k < 3; k++) narrow_to_side(corner[k], corner[(k + 1) % 3], z, &begin, &end);
    if (begin >= end) continue;
    Crossing *crossings =
        grow(layer->crossings, &layer->capacity, layer->count + end - begin, sizeof *crossings);
    if (!crossings) return false;
    layer->crossings = crossings;
    for (int64_t y = begin; y < end; y++)
      crossings[layer->count++] = (Crossing){crossing_x(corner, llabs(area), y, z), (int32_t)y, (int32_t)z,
                                             surface->group[index], area > 0 ? -1 : 1};
  }
  return true;
}

static int compare_x(const void *left, const void *right) {
  return ORDER_OF(((const Crossing *)left)->x, ((const Crossing *)right)->x);
}

static bool visit_layer(const Layer *layer, const RayGrid *grid, RayVisitor *visit, void *context) {
  const int64_t first_y = grid->cells.begin[1], width = grid->cells.end[1] - first_y;
  const int64_t rays = width * (layer->end - layer->begin);
  int64_t *start = calloc((size_t)rays + 1, sizeof *start);
  Crossing *sorted = start ? malloc((size_t)(layer->count + 1) * sizeof *sorted) : NULL;
  if (sorted) {
    const Crossing *found = layer->crossings;
    for (int64_t i = 0; i < layer->count; i++)
      start[(found[i].z - layer->begin) * width + found[i].y - first_y]++;
    for (int64_t ray = 0; ray < rays; ray++) start[ray + 1] += start[ray];
    for (int64_t i = 0; i < layer->count; i++)
      sorted[--start[(found[i].z - layer->begin) * width + found[i].y - first_y]] = found[i];
    for (int64_t ray = 0; ray < rays; ray++) {
      const int64_t count = start[ray + 1] - start[ray];
      qsort(sorted + start[ray], (size_t)count, sizeof *sorted, compare_x);
      visit(context, first_y + ray % width, layer->begin + ray / width, sorted + start[ray], count);
    }
  }
  const bool ok = sorted != NULL;
  free(start);
  free(sorted);
  return ok;
}

Status rays_cast(const Surface *surface, const RayGrid *grid, RayVisitor *visit, void *context, Error *err) {
  const int64_t first = grid->cells.begin[2], last = grid->cells.end[2], count = surface->triangles.count;
  const int64_t depth = (last - first + LAYER_LIMIT - 1) / LAYER_LIMIT,
                layers = (last - first + depth - 1) / depth;
  LayerRange *ranges = calloc((size_t)count, sizeof *ranges);
  if (!ranges) return error_memory(err, "voxelizing the mesh");
  bool ok = true;
#pragma omp parallel reduction(&& : ok)
  {
#pragma omp for
    for (int64_t i = 0; i < count; i++) {
      int64_t begin = first, end = last;
      narrow_to_triangle(grid, &surface->triangles.items[i], 2, &begin, &end);
      if (begin < end)
        ranges[i] =
            (LayerRange){(uint8_t)((begin - first) / depth), (uint8_t)((end - 1 - first) / depth + 1)};
    }
    Layer layer = {0};
#pragma omp for schedule(dynamic)
    for (int64_t number = 0; number < layers; number++) {
      layer.begin = first + number * depth;
      layer.end = lower(layer.begin + depth, last);
      layer.count = 0;
      for (int64_t i = 0; i < count; i++)
        if (ranges[i].begin <= number && number < ranges[i].end)
          ok = ok && cross_triangle(surface, i, grid, &layer);
      ok = ok && visit_layer(&layer, grid, visit, context);
    }
    free(layer.crossings);
  }
  free(ranges);
  return ok ? STATUS_OK : error_memory(err, "voxelizing the mesh");
}
