/* Soft spheres that repel in proportion to their overlap. They are shaken at first, less and less, which
 * evens out the clumps of the random start; then they settle, with momentum. All move at once from the last
 * step's positions, so the order of the work does not matter. */
#include "geometry/generate/packing.h"

#include <stdlib.h>

#include "base/random.h"

enum { SHAKEN_STEPS = 150, STEP_LIMIT = 5000, JAM_WINDOW = 200 };

/* Spheres repel from this many diameters, so that they part in a finite number of steps. */
#define CUSHION 1.002
#define STIFFNESS 0.25
#define MOMENTUM 0.9
#define SHAKE 0.25

typedef struct {
  bool ok;
  int64_t overlaps;
  double deepest;
} Contacts;

static Contacts push_apart(const Points *points, double diameter, double momentum, Vector *moves) {
  bool ok = true;
  int64_t overlaps = 0;
  double deepest = 0;
#pragma omp parallel reduction(&& : ok) reduction(+ : overlaps) reduction(max : deepest) if (points->count > 2000)
  {
    Neighbours near = {0};
#pragma omp for
    for (int64_t i = 0; i < points->count; i++) {
      ok = ok && points_near(points, i, CUSHION * diameter, &near);
      moves[i] = vector_scale(moves[i], momentum);
      for (int64_t j = 0; j < near.count; j++) {
        if (near.items[j].point == i) continue;
        const double distance = fmax(sqrt(near.items[j].distance2), 1e-12);
        const double depth = CUSHION * diameter - distance;
        moves[i] = vector_step(moves[i], -STIFFNESS * depth / distance, near.items[j].offset);
        overlaps += distance < diameter;
        deepest = fmax(deepest, depth);
      }
    }
    free(near.items);
  }
  return (Contacts){ok, overlaps, deepest};
}

static void move_points(Points *points, const Vector *moves, double shake, Random *random) {
  for (int64_t i = 0; i < points->count; i++)
    for (int axis = 0; axis < 3; axis++)
      points->items[i].at[axis] += moves[i].at[axis] + shake * (random_uniform(random) - 0.5);
  points_sort(points);
}

Status packing_arrange(Points *points, double diameter, uint64_t seed, bool *separated, Error *err) {
  Vector *moves = calloc((size_t)points->count, sizeof *moves);
  if (!moves) return error_memory(err, "the packing");
  Random random = {seed};
  for (int64_t i = 0; i < points->count; i++)
    for (int axis = 0; axis < 3; axis++)
      points->items[i].at[axis] = random_uniform(&random) * points->period.at[axis];
  points_sort(points);

  Contacts contacts = {0};
  double earlier_depth = INFINITY;
  for (int step = 0; step < STEP_LIMIT; step++) {
    const bool shaken = step < SHAKEN_STEPS;
    contacts = push_apart(points, diameter, shaken ? 0 : MOMENTUM, moves);
    if (!contacts.ok || (!shaken && contacts.overlaps == 0)) break;
    if (step % JAM_WINDOW == 0) {
      if (fabs(contacts.deepest - earlier_depth) < 1e-3 * contacts.deepest) break;
      earlier_depth = contacts.deepest;
    }
    move_points(points, moves, shaken ? SHAKE * (1 - (double)step / SHAKEN_STEPS) : 0, &random);
  }
  free(moves);
  *separated = contacts.overlaps == 0;
  return contacts.ok ? STATUS_OK : error_memory(err, "the packing");
}
