/* The neighbour table of the populations: for each node, which directions stream and from where. It holds a
 * number for each adjacent row and one word of flags, which makes 36 bytes. A link that leaves the box is
 * entered as a wall; the boundary pass (boundary.h) then gives it its real meaning. */
#pragma once

#include "kernels/links.h"

typedef struct {
  int64_t stride;  /* between the arrays of any per-node quantity with several components */
  uint32_t *flags; /* bit i: direction i arrives from a node, and not from a wall */
  uint32_t *rows;  /* ADJACENT_ROWS arrays: the rank of the voxel beside this node in each adjacent row */
} Table;

/* The node from which direction i arrives, given that it streams. */
PORTABLE uint32_t table_neighbour(const Table *table, int64_t node, uint32_t flags, int i) {
  const uint32_t beside =
      link_row(i) == OWN_ROW ? (uint32_t)node : table->rows[link_row(i) * table->stride + node];
  return LINK_SOURCE(beside, flags, i);
}

typedef struct {
  Grid grid;
  Table table;
} TableArgs;

/* For each word of the grid. */
PORTABLE void table_build(const TableArgs *a, int64_t word) {
  if (!a->grid.bits[word]) return;
  const Voxel start = grid_word_start(&a->grid, word);
  uint64_t open[Q];
  links_of_word(&a->grid, word, open);
  ROLLED
  for (int i = 1; i < Q; i++) {
    int64_t node = a->grid.before[word];
    for (uint64_t bits = a->grid.bits[word]; bits; bits &= bits - 1, node++) {
      Voxel origin = link_origin(start, i);
      origin.x[0] += lowest_bit(bits);
      const bool inside = grid_contains(&a->grid, origin);
      const uint32_t streams = inside ? (uint32_t)(open[i] >> lowest_bit(bits) & 1) << i : 0;
      a->table.flags[node] = (i > 1 ? a->table.flags[node] : 0) | streams;
      if (lattice_c(i, 0) == 0)
        a->table.rows[link_row(i) * a->table.stride + node] = inside ? grid_rank(&a->grid, origin) : 0;
    }
  }
}
