/* The 3x3x3 neighbourhoods of 64 voxels at once. Beyond a face of the box, the voxel on it is repeated. */
#pragma once

#include "geometry/mask.h"

/* For each voxel of a word, the voxels at x - 1, x and x + 1. Bits past the end of the row are zero. */
typedef struct {
  uint64_t before, at, after;
} Triple;

/* Row `index` of the nine about (y, z): its offsets are index % 3 - 1 in y and index / 3 - 1 in z. */
static inline const uint64_t *neighbour_row(const Mask *mask, int64_t y, int64_t z, int index) {
  const int64_t to_y = y + index % 3 - 1, to_z = z + index / 3 - 1;
  return mask_row(mask, to_y < 0 || to_y == mask->size[1] ? y : to_y,
                  to_z < 0 || to_z == mask->size[2] ? z : to_z);
}

static inline Triple neighbour_triple(const Mask *mask, const uint64_t *row, int64_t word) {
  const uint64_t at = row[word], before = at << 1 | (word > 0 ? row[word - 1] >> 63 : at & 1);
  if (word + 1 < mask->row_words) return (Triple){before, at, at >> 1 | row[word + 1] << 63};
  const uint64_t last = 1ULL << ((mask->size[0] - 1) & 63);
  return (Triple){before & (last | (last - 1)), at, at >> 1 | (at & last)};
}
