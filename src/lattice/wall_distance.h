/* Where a link of a lattice meets a Shape. */
#pragma once

#include "geometry/levels.h"
#include "src/lattice/lattice.h"

/* The share of the link along which direction i arrives at v that lies before the solid. It is 1/2 where the
 * shape is not met, as on a sealed face. v is counted within this rank's slab. */
float wall_distance(const Lattice *lattice, const Shape *shape, Voxel v, int i);

/* The quick way to the same, for a shape of which levels_on_grid holds: the levels about a row of nodes. */
typedef struct {
  const int8_t *rows[3][3]; /* by z and y, from one before the row to one after it */
  int64_t width;
  bool wraps;
  uint32_t sealed,
      sealed_ends[2]; /* the links that cross a sealed face: of all, and of the first and last voxel */
} LevelRows;

LevelRows level_rows(const Lattice *lattice, const Shape *shape, Voxel start);

static inline float level_rows_distance(const LevelRows *around, int64_t x, int i) {
  const int8_t *row = around->rows[1 - lattice_c(i, 2)][1 - lattice_c(i, 1)];
  const int here = around->rows[1][1][x],
            there = row[fold_index(x - lattice_c(i, 0), around->width, around->wraps)];
  const float distance = there < 0 ? levels_crossing(here, there) : 0.5F;
  const uint32_t sealed = around->sealed | (x == 0 ? around->sealed_ends[0] : 0) |
                          (x == around->width - 1 ? around->sealed_ends[1] : 0);
  return sealed >> i & 1 && distance > 0.5F ? 0.5F : distance;
}
