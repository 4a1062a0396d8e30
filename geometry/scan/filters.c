#include "geometry/scan/filters.h"

#include <stddef.h>

#include "geometry/neighbours.h"
#include "geometry/slabs.h"

/* Adds `bits` times 2^place to 64 counters, of which digits[i] holds bit i. */
static inline void count_bits(uint64_t digits[5], uint64_t bits, int place) {
  for (; place < 5; place++) {
    const uint64_t carry = digits[place] & bits;
    digits[place] ^= bits;
    bits = carry;
  }
}

/* The slices of `clean` are those of `noisy` from `first` on. */
static void take_median(const Mask *noisy, int64_t first, Mask *clean) {
#pragma omp parallel for
  for (int64_t line = 0; line < clean->size[1] * clean->size[2]; line++) {
    const uint64_t *rows[9];
    for (int r = 0; r < 9; r++)
      rows[r] = neighbour_row(noisy, line % noisy->size[1], first + line / noisy->size[1], r);
    for (int64_t i = 0; i < noisy->row_words; i++) {
      uint64_t digits[5] = {0, ~0ULL, 0, 0, 0}; /* from 2, a majority of 14 reaches 16 */
      for (int r = 0; r < 9; r++) {
        const Triple t = neighbour_triple(noisy, rows[r], i);
        count_bits(digits, t.before ^ t.at ^ t.after, 0);
        count_bits(digits, (t.before & t.at) | (t.after & (t.before | t.at)), 1);
      }
      clean->words[line * clean->row_words + i] = digits[4];
    }
  }
}

/* Puts `next` in the place of *mask if all went well, and otherwise destroys it. */
static Status replace(Mask **mask, Mask *next, Slices old, Status status) {
  mask_destroy(old.copy);
  mask_destroy(status == STATUS_OK ? *mask : next);
  if (status == STATUS_OK) *mask = next;
  return status;
}

Status filter_median(Mask **mask, Error *err) {
  Mask *clean = NULL;
  TRY(mask_create_like(*mask, &clean, err));
  Slices noisy;
  const Status status = slabs_widen(*mask, 1, false, &noisy, err);
  if (status == STATUS_OK) take_median(noisy.mask, clean->slab.first - noisy.first, clean);
  return replace(mask, clean, noisy, status);
}

/* `old` holds the slices from `first` on of a volume of `slices`. */
static void stretch(const Mask *old, int64_t first, int64_t slices, Mask *fine) {
  const int64_t *from = old->size, *size = fine->size;
#pragma omp parallel for
  for (int64_t line = 0; line < size[1] * size[2]; line++) {
    const uint64_t *row =
        mask_row(old, resample_index(line % size[1], size[1], from[1]),
                 resample_index(fine->slab.first + line / size[1], fine->slab.slices, slices) - first);
    for (Range run = {0, 0}; mask_next_run(old, row, true, &run);) {
      /* The first new voxels whose centres lie at or past the run's two ends. */
      mask_row_fill(fine->words + line * fine->row_words,
                    (2 * run.begin * size[0] + from[0] - 1) / (2 * from[0]),
                    (2 * run.end * size[0] + from[0] - 1) / (2 * from[0]), true);
    }
  }
}

Status filter_resample(Mask **mask, const int64_t size[3], Error *err) {
  Mask *fine = NULL;
  TRY(mask_create_share(size, (*mask)->slab.comm, &fine, err));
  const int64_t slices = (*mask)->slab.slices;
  const Range own = mask_slices(fine), needed = {resample_index(own.begin, size[2], slices),
                                                 resample_index(own.end - 1, size[2], slices) + 1};
  Slices old;
  const Status status = slabs_view(*mask, needed, &old, err);
  if (status == STATUS_OK) stretch(old.mask, old.first, slices, fine);
  return replace(mask, fine, old, status);
}
