/* Visits the voxels that are set in one row of a mask, and spends no time on the others:
 *
 *   for (SetVoxels set = set_voxels(mask, y, z); set_voxels_next(&set);) use(set.x);
 */
#pragma once

#include "geometry/mask.h"

typedef struct {
  const uint64_t *row;
  int64_t word, words;
  uint64_t bits; /* of that word, that are yet to come */
  int64_t x;
} SetVoxels;

static inline SetVoxels set_voxels(const Mask *mask, int64_t y, int64_t z) {
  return (SetVoxels){mask_row(mask, y, z), -1, mask->row_words, 0, -1};
}

static inline bool set_voxels_next(SetVoxels *set) {
  while (!set->bits) {
    if (++set->word == set->words) return false;
    set->bits = set->row[set->word];
  }
  set->x = 64 * set->word + __builtin_ctzll(set->bits);
  set->bits &= set->bits - 1;
  return true;
}
