/* Crofton's formula: an area is twice the mean, over directions, of the crossings of parallel lines, each
 * counted with the cross-section that its line stands for. The lines run from each voxel to its neighbours.
 */
#include "geometry/surface_area.h"

#include <math.h>

#include "geometry/neighbours.h"
#include "geometry/slabs.h"

/* The share of all directions that lie nearest to one neighbour across a face, an edge or a corner. */
static const double SHARE[3] = {0.04577789120476, 0.03698062787608, 0.03519563978232};

static inline int differences(uint64_t a, uint64_t b) {
  return a == b ? 0 : __builtin_popcountll(a ^ b);
}

static double area_in_slices(const Mask *mask, Range slices, Comm *comm) {
  int64_t crossings[4] = {0, 0, 0, 0}; /* by the number of axes along which the neighbour is offset */
#pragma omp parallel for reduction(+ : crossings[:4])
  for (int64_t line = mask->size[1] * slices.begin; line < mask->size[1] * slices.end; line++) {
    const uint64_t *own = mask->words + line * mask->row_words;
    for (int index = 0; index < 9; index++) {
      const uint64_t *row = neighbour_row(mask, line % mask->size[1], line / mask->size[1], index);
      const int offsets = (index % 3 != 1) + (index / 3 != 1);
      for (int64_t i = 0; i < mask->row_words; i++) {
        const Triple other = neighbour_triple(mask, row, i);
        crossings[offsets] += differences(own[i], other.at);
        crossings[offsets + 1] += differences(own[i], other.before) + differences(own[i], other.after);
      }
    }
  }
  comm_totals(comm, crossings, 4);
  double area = 0;
  for (int offsets = 1; offsets <= 3; offsets++)
    area += 2 * SHARE[offsets - 1] * (double)crossings[offsets] / sqrt(offsets);
  return area;
}

Status surface_area(const Mask *mask, double *area, Error *err) {
  Slices wide;
  TRY(slabs_widen(mask, 1, false, &wide, err));
  const int64_t first = mask->slab.first - wide.first;
  *area = area_in_slices(wide.mask, (Range){first, first + mask->size[2]}, mask->slab.comm);
  mask_destroy(wide.copy);
  return STATUS_OK;
}
