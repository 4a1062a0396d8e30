/* Masks that are shared out among the ranks, in slabs of whole slices. Every function here is
 * collective, and serves a mask with no communicator too. */
#pragma once

#include "geometry/mask.h"

/* The slices `wanted` of the whole volume, which may reach a little beyond it and then wrap round. They
 * become a new mask that stands alone. */
Status slabs_fetch(const Mask *mask, Range wanted, Mask **out, Error *err);

/* Slices of the whole volume, to be read only. A rank that is alone borrows the mask itself. */
typedef struct {
  const Mask *mask;
  int64_t first; /* the slice of the whole volume that is its slice 0 */
  Mask *copy;    /* for the caller to destroy; NULL if it is borrowed */
} Slices;

/* At least the slices `wanted`. */
Status slabs_view(const Mask *mask, Range wanted, Slices *out, Error *err);

/* This rank's slices and at least `margin` more on either side. Past an end of the volume there are none or,
 * with `wraps`, those of its other end; but a view of all its slices holds each only once. */
Status slabs_widen(const Mask *mask, int64_t margin, bool wraps, Slices *out, Error *err);

/* A new mask of the same volume, of which this rank holds the same slices as it does of `like`. */
Status slabs_align(const Mask *mask, const Mask *like, Mask **out, Error *err);

/* Moves the cuts so that the ranks hold equal numbers of set voxels, as nearly as whole slices allow. */
Status slabs_balance(Mask **mask, Error *err);

/* The same, but with every cut between two blocks of the Darcy network, if there are enough layers of those.
 */
Status slabs_balance_blocks(Mask **mask, Error *err);

/* Shares out a mask that every rank holds whole, or that too many ranks share. Those past `most_ranks`, which
 * is at most its slices, leave the communicator. */
Status slabs_spread(Mask **mask, Comm *comm, int64_t most_ranks, Error *err);

/* A new mask of the voxels in `box`, which lies within the whole volume. With fewer slices than ranks, every
 * rank holds it whole. */
Status slabs_crop(const Mask *mask, Box box, Mask **out, Error *err);

/* The plane of the whole volume at this position along an axis, as a new mask that stands alone. */
Status slabs_plane(const Mask *mask, int axis, int64_t position, Mask **out, Error *err);

/* Fills the zeroed `counts` with the number of set voxels on each slice of the whole volume. */
void slabs_count_slices(const Mask *mask, int64_t *counts);

enum { SLAB_SLACK = 10000 };

/* Shares out slices that hold `counts[z]` nodes each: `cuts` receives ranks + 1 rising values, from 0 to
 * `slices`. They spare the blocks of the Darcy network, which is then that of a single rank, if that adds at
 * most 2 % and SLAB_SLACK nodes to the largest share. Not collective. */
void slabs_choose_cuts(const int64_t *counts, int64_t slices, int ranks, int64_t *cuts);
