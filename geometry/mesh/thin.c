#include "geometry/mesh/thin.h"

#include "base/order.h"
#include "base/random.h"
#include "geometry/slabs.h"

enum { REACH = 3, WINDOW = 2 * REACH, SAMPLE_LIMIT = 1024 };

/* In voxel faces. */
#define AREA_PER_SAMPLE 4.0

typedef enum { NEAR_NOTHING, NEAR_THIN, NEAR_THICK } Nearby;

/* The voxels of a row from x on, in the low bits. */
static unsigned window_row(const Mask *inside, int64_t x, int64_t y, int64_t z) {
  if (y < 0 || z < 0 || y >= inside->size[1] || z >= inside->size[2] || x >= inside->size[0]) return 0;
  const uint64_t *row = mask_row(inside, y, z);
  uint64_t bits = x < 0 ? row[0] << -x : row[x / 64] >> x % 64;
  if (x % 64 > 64 - WINDOW && x / 64 + 1 < inside->row_words) bits |= row[x / 64 + 1] << (64 - x % 64);
  return bits & ((1U << WINDOW) - 1);
}

static Nearby look_around(Slices inside, Vector point) {
  int64_t low[3];
  for (int axis = 0; axis < 3; axis++) low[axis] = (int64_t)(point.at[axis] + 1.5) - 1 - REACH;
  unsigned any = 0, squares_below[WINDOW] = {0};
  for (int z = 0; z < WINDOW; z++) {
    unsigned pairs_before = 0;
    for (int y = 0; y < WINDOW; y++) {
      const unsigned row = window_row(inside.mask, low[0], low[1] + y, low[2] + z - inside.first);
      const unsigned pairs = row & row >> 1, squares = pairs & pairs_before;
      if (squares & squares_below[y]) return NEAR_THICK;
      any |= row;
      pairs_before = pairs;
      squares_below[y] = squares;
    }
  }
  return any ? NEAR_THIN : NEAR_NOTHING;
}

static Vector random_point(const Triangle *triangle, Random *random) {
  const double u = random_uniform(random), v = random_uniform(random);
  const double weight[3] = {u < v ? u : v, fabs(u - v), 1 - (u < v ? v : u)};
  Vector point = {{0, 0, 0}};
  for (int k = 0; k < 3; k++) point = vector_step(point, weight[k], vector_from(triangle->corner[k]));
  return point;
}

/* Whether a point, in voxels of the mask, lies at least `margin` within `low` and `high`. */
static bool is_within(Vector point, Vector low, Vector high, double margin) {
  for (int axis = 0; axis < 3; axis++)
    if (point.at[axis] < low.at[axis] + margin || point.at[axis] > high.at[axis] - margin) return false;
  return true;
}

Status thin_measure(const Surface *surface, const Mask *inside, Vector origin, double voxel,
                    Thinness *thinness, Error *err) {
  Slices wide;
  TRY(slabs_widen(inside, REACH + 1, false, &wide, err));
  const Vector box_low = vector_scale(vector_subtract(surface->low, origin), 1 / voxel);
  const Vector box_high = vector_scale(vector_subtract(surface->high, origin), 1 / voxel);
  /* What is judged: where a crop cuts the mesh, the slivers are not the mesh's own. */
  Vector low, high;
  for (int axis = 0; axis < 3; axis++) {
    const double size = (double)mask_whole_side(inside, axis);
    low.at[axis] = box_low.at[axis] < -0.75 ? REACH : -1;
    high.at[axis] = box_high.at[axis] > size + 0.75 ? size - REACH : size + 1;
  }
  const Range own = mask_slices(inside);
  double total = 0, thin = 0, vanished = 0, at_faces = 0;
#pragma omp parallel for schedule(guided) reduction(+ : total, thin, vanished, at_faces)
  for (int64_t i = 0; i < surface->given; i++) {
    const Triangle *triangle = &surface->triangles.items[i];
    const double area = vector_length(area_vector(triangle)) / (voxel * voxel);
    const int samples = (int)fmin(area / AREA_PER_SAMPLE + 1, SAMPLE_LIMIT);
    Random random = {(uint64_t)i};
    for (int sample = 0; sample < samples; sample++) {
      const Vector point = vector_scale(vector_subtract(random_point(triangle, &random), origin), 1 / voxel);
      if (!is_within(point, low, high, 0)) continue;
      const int64_t slice = clamp_whole((int64_t)point.at[2], 0, inside->slab.slices - 1);
      if (slice < own.begin || slice >= own.end) continue;
      total += area / samples;
      const Nearby nearby = look_around(wide, point);
      if (nearby == NEAR_THICK) continue;
      thin += area / samples;
      if (!is_within(point, box_low, box_high, 2)) at_faces += area / samples;
      else if (nearby == NEAR_NOTHING) vanished += area / samples;
    }
  }
  double sums[] = {total, thin, at_faces, vanished};
  comm_reduce(inside->slab.comm, REDUCE_SUM, sums, 4);
  mask_destroy(wide.copy);
  *thinness =
      sums[0] > 0 ? (Thinness){sums[1] / sums[0], sums[2] / sums[0], sums[3] / sums[0]} : (Thinness){0, 0, 0};
  return STATUS_OK;
}
