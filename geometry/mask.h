/* A volume of one bit a voxel, set where there is pore. */
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/box.h"
#include "base/comm.h"
#include "base/error.h"

/* Where a mask lies in a volume that ranks share (geometry/slabs.h). One that stands alone has no
 * communicator. */
typedef struct {
  Comm *comm;
  int64_t first;  /* the slice of the whole volume that is this mask's slice 0 */
  int64_t slices; /* of the whole volume */
} Slab;

/* An even share of `slices`, which goes to *own. With fewer slices than ranks, every rank has them all. */
Slab slab_plan(Comm *comm, int64_t slices, Range *own);

/* Each row along x starts a new word, so threads may write different rows at once. Voxel x is bit x % 64 of
 * word x / 64. The bits past the end of a row are always zero. */
typedef struct {
  int64_t size[3]; /* of what this rank holds; so are all positions and counts, unless they say otherwise */
  int64_t row_words;
  uint64_t *words;
  Slab slab;
} Mask;

/* An all-solid mask, which the caller releases with mask_destroy. Refuses a side that is not in
 * 1 ... SIDE_LIMIT, and a mask that free memory cannot hold. */
Status mask_create(const int64_t size[3], Mask **out, Error *err);
/* The same for this rank's even share of a volume of this size, and for the voxels that `like` holds. */
Status mask_create_share(const int64_t size[3], Comm *comm, Mask **out, Error *err);
Status mask_create_like(const Mask *like, Mask **out, Error *err);
void mask_destroy(Mask *mask);

/* A new mask with each voxel split `factor` ways along each axis; a factor of 1 copies. */
Status mask_refine(const Mask *mask, int factor, Mask **out, Error *err);

/* A new mask of the voxels in `box`, which lies within the mask. */
Status mask_crop(const Mask *mask, Box box, Mask **out, Error *err);

/* A new mask of `slices` copies of the first slice. */
Status mask_extrude(const Mask *mask, int64_t slices, Mask **out, Error *err);

int64_t mask_count(const Mask *mask);
int64_t mask_count_slice(const Mask *mask, int64_t z);

/* Swaps pore and solid. */
void mask_invert(Mask *mask);

/* Sets voxels begin ... end - 1 of a row to `pore`. */
void mask_row_fill(uint64_t *row, int64_t begin, int64_t end, bool pore);

/* The first x at or after `from` where the row holds `pore`, or the row's length if there is none. */
int64_t mask_row_find(const Mask *mask, const uint64_t *row, int64_t from, bool pore);

/* Moves *run on to the row's next run of `pore`, from its end on. False if there is none. */
static inline bool mask_next_run(const Mask *mask, const uint64_t *row, bool pore, Range *run) {
  run->begin = mask_row_find(mask, row, run->end, pore);
  run->end = mask_row_find(mask, row, run->begin, !pore);
  return run->begin < mask->size[0];
}

/* A word from 64 bytes that are each 0 or 1. */
static inline uint64_t mask_pack(const uint8_t *flags) {
  uint64_t word = 0;
  for (int64_t byte = 0; byte < 8; byte++) {
    uint64_t eight = 0;
    memcpy(&eight, flags + 8 * byte, 8);
    word |= le64toh(eight) * 0x0102040810204080ULL >> 56 << 8 * byte; /* gathers each byte's low bit */
  }
  return word;
}

static inline int64_t mask_voxels(const Mask *mask) {
  return mask->size[0] * mask->size[1] * mask->size[2];
}

/* The next three are of the whole volume. The first is collective. */
static inline int64_t mask_whole_count(const Mask *mask) {
  return comm_total(mask->slab.comm, mask_count(mask));
}

static inline int64_t mask_whole_side(const Mask *mask, int axis) {
  return axis == 2 ? mask->slab.slices : mask->size[axis];
}

static inline int64_t mask_whole_voxels(const Mask *mask) {
  return mask->size[0] * mask->size[1] * mask->slab.slices;
}

/* The slices of the whole volume that this rank holds. */
static inline Range mask_slices(const Mask *mask) {
  return (Range){mask->slab.first, mask->slab.first + mask->size[2]};
}

static inline int64_t mask_word_count(const Mask *mask) {
  return mask->row_words * mask->size[1] * mask->size[2];
}

static inline uint64_t *mask_row(const Mask *mask, int64_t y, int64_t z) {
  return mask->words + (z * mask->size[1] + y) * mask->row_words;
}

static inline bool mask_get(const Mask *mask, int64_t x, int64_t y, int64_t z) {
  return mask_row(mask, y, z)[x >> 6] >> (x & 63) & 1;
}

static inline void mask_set(Mask *mask, int64_t x, int64_t y, int64_t z, bool pore) {
  uint64_t *word = &mask_row(mask, y, z)[x >> 6];
  *word = (*word & ~(1ULL << (x & 63))) | (uint64_t)pore << (x & 63);
}
