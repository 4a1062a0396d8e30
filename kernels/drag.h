/* The force on the sample's solid, by momentum exchange (Ladd 1994). The duct's own walls do not count. */
#pragma once

#include "kernels/populations.h"

typedef struct {
  Populations populations;
  Grid grid;
  Grid section;          /* the inside of the duct, one voxel long; only its bits are used */
  int axis, first_slice; /* the latter is that of the whole duct at which the grid begins */
  uint32_t *links;       /* of each node; bit i: direction i arrives from the sample's solid */
} DragArgs;

PORTABLE int section_slice(const DragArgs *a, int slice) {
  const int slices = a->section.size[2];
  return a->grid.faces[2] == FACE_PERIODIC ? (a->first_slice + slice + slices) % slices
                                           : a->first_slice + slice;
}

/* For each word of the grid. */
PORTABLE void drag_find_links(const DragArgs *a, int64_t word) {
  if (!a->grid.bits[word]) return;
  const Voxel start = grid_word_start(&a->grid, word);
  int64_t node = a->grid.before[word];
  for (uint64_t bits = a->grid.bits[word]; bits; bits &= bits - 1, node++) {
    Voxel v = start;
    v.x[0] += lowest_bit(bits);
    uint32_t links = 0;
    for (int i = 1; i < Q; i++) {
      if (!lattice_has(i) || a->populations.table.flags[node] >> i & 1) continue;
      Voxel origin = link_origin(v, i);
      if (grid_is_beyond(&a->grid, origin, a->axis) && a->grid.faces[a->axis] != FACE_PERIODIC) continue;
      origin = grid_fold(&a->grid, origin);
      origin.x[2] = section_slice(a, origin.x[2]);
      origin.x[a->axis] = 0;
      if (grid_has_node(&a->section, origin) && !link_is_open(&a->grid, v, i)) links |= 1U << i;
    }
    a->links[node] = links;
  }
}

/* For each node. What is about to bounce back along i gives the solid twice its momentum. */
PORTABLE void drag_sum(const DragArgs *a, int64_t node, double sum[3]) {
  const uint32_t links = a->links[node];
  if (!links) return;
  real force[3] = {0, 0, 0};
  UNROLL
  for (int i = 1; i < Q; i++) {
    const real bounced = lattice_has(i) && links >> i & 1 ? *populations_wall(&a->populations, node, i) : 0;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
      force[axis] = add_signed(force[axis], -lattice_c(i, axis), 2 * bounced);
  }
  UNROLL
  for (int axis = 0; axis < 3; axis++) sum[axis] += (double)force[axis];
}
