#include "src/lattice/wall_distance.h"

static Vector centre_of(Voxel v) {
  return (Vector){{v.x[0] + 0.5, v.x[1] + 0.5, v.x[2] + 0.5}};
}

/* NAN if the link is clear. One that leaves the box does so half-way, and goes on in the box's image. */
static double meet_link(const Grid *box, const Shape *shape, Voxel v, int i) {
  const Voxel origin = link_origin(v, i), image = grid_fold(box, origin);
  const Vector from = centre_of(v), to = centre_of(origin);
  if (grid_contains(box, origin)) return shape_meet(shape, from, to);
  Vector way = vector_subtract(to, from);
  const double within = shape_meet(shape, from, vector_step(from, 0.5, way));
  if (!isnan(within) || !grid_contains(box, image)) return within / 2;
  for (int axis = 0; axis < 3; axis++)
    if (image.x[axis] != origin.x[axis] && box->faces[axis] != FACE_PERIODIC) way.at[axis] *= -1;
  return 0.5 + shape_meet(shape, vector_step(centre_of(image), -0.5, way), centre_of(image)) / 2;
}

float wall_distance(const Lattice *lattice, const Shape *shape, Voxel v, int i) {
  const Grid *own = &lattice->host;
  const Grid whole = {.size = {own->size[0], own->size[1], (int)lattice->slab.slices},
                      .faces = {own->faces[0], own->faces[1], own->faces[2]}};
  v.x[2] += (int)lattice->slab.first;
  const double distance = meet_link(&whole, shape, v, i);
  return isnan(distance) ? 0.5F : (float)distance;
}
