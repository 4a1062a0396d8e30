/* Which links of a node are open, and the way along them to other nodes.
 *
 * Nodes are in raster order, so the three neighbours in an adjacent row have consecutive numbers. One number
 * for each of the eight adjacent rows therefore leads to all of them. In a set of links, bit i stands for
 * direction i as it arrives at the node. */
#pragma once

#include "kernels/d3q19.h"
#include "kernels/grid.h"

enum { ADJACENT_ROWS = 8, OWN_ROW = ADJACENT_ROWS };
enum { AXIAL_LINKS = 0x7e, PLANE_LINKS = 0x79e /* those of D2Q9 */, ALL_LINKS = (1 << Q) - 2 };

/* Where direction i comes from, as it arrives at v. */
PORTABLE Voxel link_origin(Voxel v, int i) {
  UNROLL
  for (int axis = 0; axis < 3; axis++) v.x[axis] -= lattice_c(i, axis);
  return v;
}

/* The axial direction that is the part of direction i along an axis, or 0 if it has none. */
PORTABLE int link_part(int i, int axis) {
  return lattice_c(i, axis) == 0 ? 0 : 2 * axis + (lattice_c(i, axis) > 0 ? 1 : 2);
}

/* All those parts, as a set. */
PORTABLE uint32_t link_parts(int i) {
  return (1U << link_part(i, 0) | 1U << link_part(i, 1) | 1U << link_part(i, 2)) & AXIAL_LINKS;
}

/* Which of the 64 voxels of the word that begins at `start` have fluid where direction i comes from, in the
 * box or in its image beyond an open face. */
PORTABLE uint64_t links_from_fluid(const Grid *grid, Voxel start, int i) {
  const int cx = lattice_c(i, 0), left = grid->size[0] - start.x[0], last = left < 64 ? left - 1 : 63;
  Voxel row = link_origin(start, i);
  row.x[0] = start.x[0];
  row = grid_fold(grid, row);
  if (!grid_contains(grid, row) && !grid_is_ghost(grid, row)) return 0;
  if (row.x[1] < 0 || row.x[1] >= grid->size[1]) return 0;
  const uint64_t bits = grid->bits[grid_word(grid, row)];
  if (cx == 0) return bits;
  row.x[0] += cx > 0 ? -1 : last + 1;
  const uint64_t next = grid_has_node(grid, grid_fold(grid, row));
  return cx > 0 ? bits << 1 | next : bits >> 1 | next << last;
}

/* Whether direction i reaches the node at v from fluid. Pores connect through voxel faces, so a diagonal link
 * needs one of the two voxels beside it to be fluid too. */
PORTABLE bool link_is_open(const Grid *grid, Voxel v, int i) {
  bool beside = i <= AXIAL_DIRECTIONS;
  if (!grid_has_node(grid, grid_fold(grid, link_origin(v, i)))) return false;
  UNROLL
  for (int axis = 0; axis < 3; axis++)
    if (lattice_c(i, axis) != 0 && !beside)
      beside = grid_has_node(grid, grid_fold(grid, link_origin(v, link_part(i, axis))));
  return beside;
}

/* The same for a whole word at once: sets `open[i]` to the nodes that direction i reaches. */
PORTABLE void links_of_word(const Grid *grid, int64_t word, uint64_t open[Q]) {
  const Voxel start = grid_word_start(grid, word);
  open[0] = 0;
  ROLLED
  for (int i = 1; i < Q; i++) {
    open[i] = grid->bits[word] & links_from_fluid(grid, start, i);
    if (i > AXIAL_DIRECTIONS)
      open[i] &= open[link_part(i, 0)] | open[link_part(i, 1)] | open[link_part(i, 2)];
  }
}

/* For each word of the grid: counts the voxel faces that are no-slip walls. */
PORTABLE void links_count_walls(const Grid *grid, int64_t word, double sum[1]) {
  if (!grid->bits[word]) return;
  const Voxel start = grid_word_start(grid, word);
  int walls = 0;
  ROLLED
  for (int i = 1; i <= AXIAL_DIRECTIONS; i++)
    walls += count_bits(grid->bits[word] & ~links_from_fluid(grid, start, i));
  sum[0] += walls;
}

/* The row that direction i comes from. The four that touch the node's own along a face come first. */
PORTABLE int link_row(int i) {
  const int cy = lattice_c(i, 1), cz = lattice_c(i, 2);
  if (cy != 0 && cz != 0) return 4 + (cy < 0) + 2 * (cz < 0);
  return cy != 0 ? cy < 0 : (cz != 0 ? 2 + (cz < 0) : OWN_ROW);
}

/* From `beside`, the rank of the voxel in that row with the node's own x, to the node that direction i comes
 * from, given that it is one of the `open` links. It also serves for vectors of numbers. One further along x
 * lies past the voxel beside the node, which has a number only if it is fluid. */
#define LINK_SOURCE(beside, open, i)            \
  ((beside) - (uint32_t)(lattice_c(i, 0) > 0) + \
   (((open) | 1) >> (link_part(i, 1) + link_part(i, 2)) & (uint32_t)(lattice_c(i, 0) < 0)))

/* One number if direction i is open and another if it meets a wall, with no branch to mispredict. */
PORTABLE uint32_t link_choose(uint32_t open, int i, uint32_t streaming, uint32_t wall) {
#ifdef __CUDA_ARCH__
  return open >> i & 1 ? streaming : wall;
#else
  return wall ^ ((wall ^ streaming) & (0U - (open >> i & 1)));
#endif
}

/* The value if direction i is open, and otherwise zero. On the CPU it vectorises better than a condition. */
PORTABLE real link_keep(uint32_t open, int i, real value) {
#ifdef __CUDACC__
  return open >> i & 1 ? value : 0;
#else
  RealBits bits;
  memcpy(&bits, &value, sizeof bits);
  bits &= (RealBits)((int32_t)(open << (31 - i)) >> 31);
  memcpy(&value, &bits, sizeof bits);
  return value;
#endif
}
