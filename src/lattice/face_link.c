#include "src/lattice/face_link.h"

Swap lattice_face_link(const Lattice *lattice, Voxel v, int i) {
  const Grid *grid = &lattice->host;
  const Voxel origin = link_origin(v, i), sender = grid_fold(grid, origin);
  int sent[3];
  bool negated = false;
  for (int axis = 0; axis < 3; axis++) {
    const bool reflected = origin.x[axis] != sender.x[axis] && grid->faces[axis] != FACE_PERIODIC;
    sent[axis] = reflected ? -lattice_c(i, axis) : lattice_c(i, axis);
    negated |= reflected && grid->faces[axis] == FACE_PRESSURE;
  }
  const int64_t stride = lattice->table.stride;
  const int64_t partner =
      wall_slot(stride, grid_rank(grid, sender), lattice_opposite(lattice_direction(sent)));
  return (Swap){wall_slot(stride, grid_rank(grid, v), i), negated ? ~partner : partner};
}
