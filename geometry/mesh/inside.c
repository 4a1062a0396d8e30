#include "geometry/mesh/inside.h"

#include <stdlib.h>

#include "geometry/mesh/rays.h"

enum { PROBES = 384, WINDING_LIMIT = 16 };

/* Crossings that are this many subcells apart or fewer lie on flush surfaces. */
enum { FLUSH = 2 };

/* Rays over the whole mesh, so that what they decide depends on neither the voxel size nor the crop. */
static RayGrid probe_grid(const Surface *surface) {
  return (RayGrid){surface->low,
                   vector_scale(surface_extent(surface), 1.0 / PROBES),
                   {{0, 0, 0}, {PROBES, PROBES, PROBES}}};
}

/* The winding number at a point just outside a face of the box, as a sum of solid angles. */
static int winding_outside(const Surface *surface, Vector point, int face) {
  const int axis = face / 2;
  point.at[axis] =
      face % 2 ? surface->high.at[axis] + surface->tolerance : surface->low.at[axis] - surface->tolerance;
  double half_angles = 0;
#pragma omp parallel for reduction(+ : half_angles)
  for (int64_t i = 0; i < surface->triangles.count; i++) {
    Vector to[3];
    for (int k = 0; k < 3; k++)
      to[k] = vector_subtract(vector_from(surface->triangles.items[i].corner[k]), point);
    const double a = vector_length(to[0]), b = vector_length(to[1]), c = vector_length(to[2]);
    half_angles += atan2(vector_dot(to[0], vector_cross(to[1], to[2])),
                         a * b * c + a * vector_dot(to[1], to[2]) + b * vector_dot(to[2], to[0]) +
                             c * vector_dot(to[0], to[1]));
  }
  return (int)lround(half_angles / (2 * M_PI));
}

/* If the file covers a fair share of the box's faces, what lies beyond that cover is not inside. */
static bool base_from_caps(Surface *surface) {
  double total = 0, largest = 0;
  Vector centre = {{0, 0, 0}};
  int face = 0;
  for (int64_t i = 0; i < surface->given; i++) {
    const Triangle *cap = &surface->triangles.items[i];
    const int faces = surface_faces_covered(surface, i);
    const double area = faces ? vector_length(area_vector(cap)) : 0;
    total += area;
    if (area <= largest) continue;
    largest = area;
    face = __builtin_ctz((unsigned)faces);
    centre = vector_add(vector_from(cap->corner[0]),
                        vector_add(vector_from(cap->corner[1]), vector_from(cap->corner[2])));
  }
  const Vector box = surface_extent(surface);
  if (total < 0.02 * (box.at[0] * box.at[1] + box.at[1] * box.at[2] + box.at[2] * box.at[0])) return false;
  surface->base_winding = winding_outside(surface, vector_scale(centre, 1.0 / 3), face);
  return true;
}

/* Adds up the length of ray within the box at each winding number. */
static void measure_windings(void *context, int64_t y, int64_t z, const Crossing *crossings, int64_t count) {
  (void)y, (void)z;
  int64_t *lengths = context, from = 0, winding = 0;
  const int64_t end = (int64_t)PROBES * SUBCELLS;
  for (int64_t i = 0; i <= count; i++) {
    const int64_t to = i < count && crossings[i].x < end ? crossings[i].x : end;
    if (to > from && llabs(winding) < WINDING_LIMIT) {
#pragma omp atomic
      lengths[WINDING_LIMIT + winding] += to - from;
    }
    from = to > from ? to : from;
    winding += i < count ? crossings[i].step : 0;
  }
}

/* With nothing else to go by, the triangles face away from the inside: the base is the lowest winding number
 * that fills more than a sliver of the box. */
static Status base_from_facing(Surface *surface, Error *err) {
  int64_t lengths[2 * WINDING_LIMIT + 1] = {0};
  const RayGrid grid = probe_grid(surface);
  TRY(rays_cast(surface, &grid, measure_windings, lengths, err));
  int commonest = 1;
  for (int i = 1; i < 2 * WINDING_LIMIT; i++)
    if (lengths[i] > lengths[commonest]) commonest = i;
  int base = commonest - (lengths[commonest - 1] > lengths[commonest + 1]);
  while (base > 0 && lengths[base - 1] > lengths[commonest] / 100) base--;
  surface->base_winding = base - WINDING_LIMIT;
  return STATUS_OK;
}

Status inside_find_base(Surface *surface, bool *found, Error *err) {
  *found = true;
  if (surface->cut_faces == ALL_FACES)
    return base_from_caps(surface) ? STATUS_OK : base_from_facing(surface, err);
  /* What lies beyond an uncut face is not inside. Only a wrap can make two such places differ. */
  bool known = false;
  for (int face = 0; face < BOX_FACES && surface->wrapped; face++) {
    if (surface->cut_faces >> face & 1) continue;
    const int winding = winding_outside(surface, surface_centre(surface), face);
    if (known && winding != surface->base_winding) *found = false;
    surface->base_winding = winding;
    known = true;
  }
  return STATUS_OK;
}

typedef struct {
  double volume;       /* negative if the shell faces inwards */
  int64_t probed;      /* the length of the stretches of ray that lie just within it */
  int64_t uncancelled; /* and of those on which the winding number has the sign of its volume */
  bool turn;
} Shell;

static void probe_shells(void *context, int64_t y, int64_t z, const Crossing *crossings, int64_t count) {
  (void)y, (void)z;
  int64_t before = 0, after = 0;
  for (int64_t begin = 0, end = 0; begin < count; begin = end, before = after) {
    do after += crossings[end++].step;
    while (end < count && crossings[end].x - crossings[end - 1].x <= FLUSH);
    const int64_t behind = begin > 0 ? crossings[begin].x - crossings[begin - 1].x : 0;
    const int64_t ahead = end < count ? crossings[end].x - crossings[end - 1].x : 0;
    for (int64_t i = begin; i < end; i++) {
      Shell *shell = (Shell *)context + crossings[i].shell;
      const int sign = shell->volume < 0 ? -1 : 1;
      const bool entering = crossings[i].step == sign;
      const int64_t length = entering ? ahead : behind;
      __atomic_fetch_add(&shell->probed, length, __ATOMIC_RELAXED);
      if (sign * (entering ? after : before) > 0)
        __atomic_fetch_add(&shell->uncancelled, length, __ATOMIC_RELAXED);
    }
  }
}

static void measure_shells(const Surface *surface, Shell *shells) {
  const Vector centre = surface_centre(surface);
  for (int64_t i = 0; i < surface->triangles.count; i++) {
    const Triangle *triangle = &surface->triangles.items[i];
    shells[surface->group[i]].volume +=
        vector_dot(vector_subtract(vector_from(triangle->corner[0]), centre), area_vector(triangle)) / 3;
  }
}

/* A cavity is a shell that is cancelled, all through, by shells around it that face the other way. A shell
 * that no probe meets keeps its facing relative to the mesh as a whole. */
Status inside_orient_shells(Surface *surface, int64_t *turned, double *volume, Error *err) {
  Shell *shells = calloc((size_t)surface->shells, sizeof *shells);
  if (!shells) return error_memory(err, "the mesh's shells");
  measure_shells(surface, shells);
  double outward = 0, inward = 0;
  for (Shell *shell = shells; shell < shells + surface->shells; shell++) {
    outward += fmax(shell->volume, 0);
    inward += fmax(-shell->volume, 0);
  }
  const RayGrid grid = probe_grid(surface);
  const Status status =
      outward > 0 && inward > 0 ? rays_cast(surface, &grid, probe_shells, shells, err) : STATUS_OK;
  /* Stray triangles, once closed, are shells with no volume but for round-off. */
  const double negligible = 1e-9 * (outward + inward);
  *turned = 0;
  *volume = 0;
  for (Shell *shell = shells; shell < shells + surface->shells; shell++) {
    const bool body = shell->uncancelled > shell->probed / 100; /* the folds of a patch leave slivers */
    shell->turn = shell->probed > 0 ? body == (shell->volume < 0) : inward > outward;
    *turned += shell->turn && fabs(shell->volume) > negligible;
    *volume += shell->turn ? -shell->volume : shell->volume;
  }
#pragma omp parallel for
  for (int64_t i = 0; i < surface->triangles.count; i++)
    if (shells[surface->group[i]].turn) triangle_reverse(&surface->triangles.items[i]);
  free(shells);
  return status;
}
