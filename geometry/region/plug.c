#include "geometry/region/plug.h"

#include <math.h>

/* A body's phase changes this often on a line through it, if it lies in open space and if in solid. From the
 * last on, it may be one. */
#define LEAST_CHANGES 2.8
#define LEAST_HELD_CHANGES 4
#define DOUBTFUL_CHANGES 0.7

/* Blank areas count from this many times the square of a pore with its grain. */
#define LEAST_AREA 4.5

/* A tight body has fewer changes, but so many pores. Open areas then count from this many times their square.
 */
#define LEAST_TIGHT_CHANGES 0.4
#define LEAST_PORES 15
#define LEAST_AREA_IN_PORES 60

static Box middle_of(Box box) {
  for (int axis = 0; axis < 3; axis++) {
    const int64_t margin = (box.end[axis] - box.begin[axis]) / 10;
    box.begin[axis] += margin, box.end[axis] -= margin;
  }
  return box;
}

/* The mean length of the pores in the box, if they are many and small, as in a tight rock. Otherwise
 * infinity. */
static double small_pore(const Sketch *sketch, Box box) {
  const Census census = sketch_census(sketch, box);
  double pore = 0, count = INFINITY;
  for (int axis = 0; axis < 3; axis++) {
    const double changes = sketch_changes(sketch, box, axis), length = sketch_length(sketch, box, axis),
                 own = 2 * (1 - census_share(&census, SOLID_MARKS)) * length / changes;
    pore = fmax(pore, own);
    count = changes < LEAST_TIGHT_CHANGES
                ? 0
                : fmin(count, changes / 2 * sketch_length(sketch, box, (axis + 1) % 3) *
                                  sketch_length(sketch, box, (axis + 2) % 3) / (own * own));
  }
  return count >= LEAST_PORES ? pore : INFINITY;
}

bool plug_is_certain(const Sketch *sketch, const Inscribed *body, const Surroundings *around) {
  const Box box = body->bounds;
  int porous = 0;
  bool is_held = false;
  for (int axis = 0; axis < 3; axis++) {
    const double changes = sketch_changes(sketch, box, axis);
    porous += changes >= LEAST_CHANGES;
    is_held |= changes >= LEAST_HELD_CHANGES &&
               (body->is_round || (box.begin[axis] > 0 && box.end[axis] < sketch->count[axis]));
  }
  const double spacing = sketch_spacing(sketch, box);
  const double least = sketch->count[2] > 1 ? LEAST_AREA * spacing * spacing : LEAST_AREA * spacing / 2,
               pore = small_pore(sketch, middle_of(body->box));
  if (around->open >= LEAST_AREA_IN_PORES * pore * pore) return true;
  return porous >= 2 &&
         (around->open >= least || (is_held && porous == 3 && around->open + around->solid >= least));
}

bool plug_is_possible(const Sketch *sketch, const Inscribed *body, const Surroundings *around) {
  bool is_so = around->open > 0;
  for (int axis = 0; axis < 3; axis++)
    is_so = is_so && sketch_changes(sketch, middle_of(body->box), axis) >= DOUBTFUL_CHANGES &&
            (axis == 2 || (body->bounds.begin[axis] > SKETCH_REACH &&
                           body->bounds.end[axis] + SKETCH_REACH < sketch->count[axis]));
  return is_so && around->faces % 16 == 15;
}
