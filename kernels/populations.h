/* Where populations live: one array a direction, streamed in place (the AA pattern; Bailey et al. 2009).
 *
 * A step reads the population arriving in direction i from a slot, and writes the one leaving in the opposite
 * direction to that same slot. On even steps the slots are the node's own; on odd steps they are its
 * neighbours'. A wall link uses the node's own slot on both, which is half-way bounce-back. No two nodes
 * share a slot within a step, so they can be updated in any order. Values are offsets from the fluid at rest.
 */
#ifndef PERMEA_KERNELS_POPULATIONS_H
#define PERMEA_KERNELS_POPULATIONS_H

#include "kernels/table.h"

typedef struct {
  Table table;
  void *values; /* Q arrays of real */
} Populations;

/* The slot of a wall link, on any step: it holds what left against direction i, and will arrive along it. */
PORTABLE int64_t wall_slot(int64_t stride, int64_t node, int i) {
  return i * stride + node;
}

/* Consecutive nodes that are loaded together. A GPU thread takes one. A CPU thread takes many, so that it
 * reads each array in long runs, and so that the arithmetic between the load and the store vectorises. */
#ifdef __CUDACC__
enum { TILE_NODES = 1 };
#else
enum { TILE_NODES = 128 };
#endif

/* On an even step the slots are in order, and are used where they lie. On an odd one they are gathered here.
 */
typedef struct {
  const Populations *populations;
  int64_t first;
  int count;
  bool odd;
  real (*gathered)[TILE_NODES];
  uint32_t (*slot)[TILE_NODES]; /* counted from the first array of the direction's pair */
} Tile;

/* Declares `tile`. Its arrays stand apart from it, so that its other members fold into constants. */
#define DECLARE_TILE(populations, first, count, odd) \
  real tile_gathered[Q][TILE_NODES];                 \
  uint32_t tile_slots[Q][TILE_NODES];                \
  const Tile tile = {populations, first, count, odd, tile_gathered, tile_slots}

#define FOR_EACH_LANE(tile) INDEPENDENT for (int lane = 0; lane < (tile).count; lane++)

PORTABLE real *populations_pair(const Populations *p, int i) {
  return (real *)p->values + (i - 1 + i % 2) * p->table.stride;
}

PORTABLE void tile_load(Tile tile) {
  if (!tile.odd) return;
  const Table *table = &tile.populations->table;
  UNROLL
  for (int i = 1; i < Q; i++) {
    FOR_EACH_LANE(tile) {
      const int64_t node = tile.first + lane;
      const uint32_t flags = table->flags[node], stride = (uint32_t)table->stride;
      const uint32_t own = (uint32_t)node + (i % 2 == 1 ? 0 : stride);
      const uint32_t theirs = table_neighbour(table, node, flags, i) + (i % 2 == 1 ? stride : 0);
      tile.slot[i][lane] = table_choose(flags, i, theirs, own);
    }
  }
  UNROLL_ON_GPU
  for (int i = 1; i < Q; i++) {
    const real *pair = populations_pair(tile.populations, i);
    UNROLL_LANES
    for (int lane = 0; lane < tile.count; lane++) tile.gathered[i][lane] = pair[tile.slot[i][lane]];
  }
}

PORTABLE void tile_store(Tile tile) {
  if (!tile.odd) return;
  UNROLL_ON_GPU
  for (int i = 1; i < Q; i++) {
    real *pair = populations_pair(tile.populations, i);
    UNROLL_LANES
    for (int lane = 0; lane < tile.count; lane++) pair[tile.slot[i][lane]] = tile.gathered[i][lane];
  }
}

PORTABLE real *tile_slot(Tile tile, int lane, int i) {
  const Populations *p = tile.populations;
  if (tile.odd && i > 0) return &tile.gathered[i][lane];
  return (real *)p->values + wall_slot(p->table.stride, tile.first + lane, i);
}

PORTABLE void tile_receive(Tile tile, int lane, real f[Q]) {
  UNROLL
  for (int i = 0; i < Q; i++) f[i] = *tile_slot(tile, lane, i);
}

PORTABLE void tile_send(Tile tile, int lane, const real f[Q]) {
  UNROLL
  for (int i = 0; i < Q; i++) *tile_slot(tile, lane, lattice_opposite(i)) = f[i];
}

/* What a node has sent, in a tile loaded as for the step that sent it. */
PORTABLE void tile_recall(Tile tile, int lane, real f[Q]) {
  UNROLL
  for (int i = 0; i < Q; i++) f[i] = *tile_slot(tile, lane, lattice_opposite(i));
}

#endif
