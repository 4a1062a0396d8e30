/* The fluid nodes, numbered in raster order, and the way from a voxel to its node. */
#pragma once

#include "base/faces.h"
#include "kernels/portable.h"

typedef struct {
  int x[3];
} Voxel;

typedef struct {
  int size[3];
  int row_words;
  Face faces[3];          /* across each axis */
  const uint64_t *bits;   /* one bit a voxel, laid out as in a Mask, set at nodes */
  const uint32_t *before; /* for each word of bits, the number of nodes ahead of it */
  /* Whether another rank's slab lies before the first slice, and after the last. Both arrays then reach one
   * slice further. Its nodes, the ghosts, are numbered after this rank's own. */
  bool cut[2];
} Grid;

PORTABLE bool grid_contains(const Grid *grid, Voxel v) {
  return v.x[0] >= 0 && v.x[0] < grid->size[0] && v.x[1] >= 0 && v.x[1] < grid->size[1] && v.x[2] >= 0 &&
         v.x[2] < grid->size[2];
}

/* Whether a voxel, which may be one step outside the box, lies beyond one of its true faces across an axis.
 */
PORTABLE bool grid_is_beyond(const Grid *grid, Voxel v, int axis) {
  return (v.x[axis] < 0 && !(axis == 2 && grid->cut[0])) ||
         (v.x[axis] >= grid->size[axis] && !(axis == 2 && grid->cut[1]));
}

/* Whether it lies beyond a cut. */
PORTABLE bool grid_is_ghost(const Grid *grid, Voxel v) {
  return (v.x[2] == -1 && grid->cut[0]) || (v.x[2] == grid->size[2] && grid->cut[1]);
}

PORTABLE int64_t grid_words(const Grid *grid) {
  return (int64_t)grid->row_words * grid->size[1] * grid->size[2];
}

PORTABLE int64_t grid_word(const Grid *grid, Voxel v) {
  return ((int64_t)v.x[2] * grid->size[1] + v.x[1]) * grid->row_words + (v.x[0] >> 6);
}

/* The first voxel of a word. */
PORTABLE Voxel grid_word_start(const Grid *grid, int64_t word) {
  const int64_t line = word / grid->row_words;
  const Voxel v = {
      {(int)(word % grid->row_words) * 64, (int)(line % grid->size[1]), (int)(line / grid->size[1])}};
  return v;
}

/* False outside the box, except at ghosts. */
PORTABLE bool grid_has_node(const Grid *grid, Voxel v) {
  const Voxel within = {{v.x[0], v.x[1], grid_is_ghost(grid, v) ? 0 : v.x[2]}};
  return grid_contains(grid, within) && (grid->bits[grid_word(grid, v)] >> (v.x[0] & 63) & 1) != 0;
}

/* The number of nodes ahead of a voxel in the box: its own node number, if it is a node. */
PORTABLE uint32_t grid_rank(const Grid *grid, Voxel v) {
  const int64_t word = grid_word(grid, v);
  return grid->before[word] + (uint32_t)count_bits(grid->bits[word] & ((1ULL << (v.x[0] & 63)) - 1));
}

/* The voxel whose image lies at v, which may be one step outside the box. Beyond a sealed face there is no
 * image, and v stays outside. */
PORTABLE Voxel grid_fold(const Grid *grid, Voxel v) {
  UNROLL
  for (int axis = 0; axis < 3; axis++) {
    const int last = grid->size[axis] - 1;
    if (!grid_is_beyond(grid, v, axis) || grid->faces[axis] == FACE_SEALED) continue;
    v.x[axis] = (v.x[axis] < 0) == (grid->faces[axis] == FACE_PERIODIC) ? last : 0;
  }
  return v;
}
