/* The neighbour table: for each node, which directions stream and from where.
 *
 * Nodes are in raster order, so the three neighbours in an adjacent row have consecutive numbers. The table
 * therefore holds one number for each of the eight adjacent rows and one word of flags: 36 bytes a node,
 * where a number for each direction would take 72. A link that leaves the box is entered as a wall; the
 * boundary pass (boundary.h) then gives it its real meaning. */
#pragma once

#include "kernels/d3q19.h"
#include "kernels/grid.h"

enum {
  TABLE_ROWS = 8,
  WALLS_SHIFT = Q, /* the flags hold, from here, how many of the node's six faces are no-slip walls */
  WALLS_MASK = 7,
  GHOST_SHIFT = WALLS_SHIFT + 3 - 5, /* bit i + this, for i of 5 or 6: the neighbour along z is a ghost */
};

typedef struct {
  int64_t stride;  /* between the arrays of any per-node quantity with several components */
  uint32_t *flags; /* bit i: direction i arrives from a node, and not from a wall */
  uint32_t *rows;  /* TABLE_ROWS arrays: the rank of the voxel beside this node in each adjacent row */
} Table;

/* Where direction i comes from, as it arrives at v. */
PORTABLE Voxel link_origin(Voxel v, int i) {
  UNROLL
  for (int axis = 0; axis < 3; axis++) v.x[axis] -= lattice_c(i, axis);
  return v;
}

/* Whether direction i reaches the node at v from fluid, in the box or in its image beyond an open face. Pores
 * connect through voxel faces, so a diagonal link needs one of the two voxels beside it to be fluid too. */
PORTABLE bool link_is_open(const Grid *grid, Voxel v, int i) {
  if (!grid_has_node(grid, grid_fold(grid, link_origin(v, i)))) return false;
  bool beside = i <= AXIAL_DIRECTIONS;
  UNROLL
  for (int axis = 0; axis < 3; axis++) {
    Voxel via = v;
    via.x[axis] -= lattice_c(i, axis);
    if (lattice_c(i, axis) != 0 && !beside) beside = grid_has_node(grid, grid_fold(grid, via));
  }
  return beside;
}

/* The row, 0 to 7, that direction i comes from; it must not run along x. */
PORTABLE int table_row(int i) {
  const int cell = (1 - lattice_c(i, 1)) + 3 * (1 - lattice_c(i, 2));
  return cell < 4 ? cell : cell - 1;
}

/* One number if direction i streams and another if it meets a wall, with no branch to mispredict. */
PORTABLE uint32_t table_choose(uint32_t flags, int i, uint32_t streaming, uint32_t wall) {
  return wall ^ ((wall ^ streaming) & (0U - (flags >> i & 1)));
}

/* The node from which direction i arrives, given that it streams. */
PORTABLE uint32_t table_neighbour(const Table *table, int64_t node, uint32_t flags, int i) {
  const int cx = lattice_c(i, 0), cy = lattice_c(i, 1), cz = lattice_c(i, 2);
  if (cy == 0 && cz == 0) return (uint32_t)(node - cx);
  const uint32_t beside = table->rows[table_row(i) * table->stride + node];
  if (cx >= 0) return beside - (uint32_t)cx;
  /* One further along x: past the voxel beside this node, which has a number only if it is fluid. */
  const int to_beside = cy != 0 ? (cy > 0 ? 3 : 4) : (cz > 0 ? 5 : 6);
  return beside + (flags >> to_beside & 1);
}

typedef struct {
  Grid grid;
  Table table;
} TableArgs;

/* For each word of the grid. */
PORTABLE void table_build(const TableArgs *a, int64_t word) {
  if (!a->grid.bits[word]) return;
  const Voxel start = grid_word_start(&a->grid, word);
  int64_t node = a->grid.before[word];
  for (uint64_t bits = a->grid.bits[word]; bits; bits &= bits - 1, node++) {
    Voxel v = start;
    v.x[0] += lowest_bit(bits);
    uint32_t flags = 0;
    UNROLL
    for (int i = 1; i < Q; i++) {
      const Voxel origin = link_origin(v, i);
      const bool open = link_is_open(&a->grid, v, i), inside = grid_contains(&a->grid, origin);
      if (open && inside) flags |= 1U << i;
      const bool ghost = open && (i == 5 || i == 6) && grid_is_ghost(&a->grid, origin);
      if (ghost) flags |= 1U << (GHOST_SHIFT + i % 8);
      if (!open && i <= AXIAL_DIRECTIONS) flags += 1U << WALLS_SHIFT;
      if (lattice_c(i, 0) == 0)
        a->table.rows[table_row(i) * a->table.stride + node] =
            inside || ghost ? grid_rank(&a->grid, origin) : 0;
    }
    a->table.flags[node] = flags;
  }
}

/* For each node: counts the voxel faces that are no-slip walls. */
PORTABLE void table_count_walls(const Table *table, int64_t node, double sum[1]) {
  sum[0] += (int)(table->flags[node] >> WALLS_SHIFT & WALLS_MASK);
}
