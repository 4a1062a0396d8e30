#include "geometry/mesh/fill.h"

#include <stdlib.h>

typedef struct {
  const int64_t *first; /* the cell that is the mask's first voxel */
  Box cells;            /* both kept and within the mesh's box */
  int base_winding;
  Mask *inside;
  int64_t overlapped;
} Filling;

static void fill_row(void *context, int64_t y, int64_t z, const Crossing *crossings, int64_t count) {
  Filling *filling = context;
  const int64_t *first = filling->first, end = filling->cells.end[0];
  uint64_t *row = mask_row(filling->inside, y - first[1], z - first[2]);
  int64_t from = filling->cells.begin[0], winding = -filling->base_winding, overlapped = 0;
  for (int64_t i = 0; i <= count && from < end; i++) {
    const int64_t next = i < count ? first_cell_from(crossings[i].x) : end, to = next < end ? next : end;
    if (to > from) {
      if (winding != 0) mask_row_fill(row, from - first[0], to - first[0], true);
      if (llabs(winding) > 1) overlapped += to - from;
      from = to;
    }
    if (i < count) winding += crossings[i].step;
  }
  if (overlapped > 0) __atomic_fetch_add(&filling->overlapped, overlapped, __ATOMIC_RELAXED);
}

Status fill_inside(const Surface *surface, const RayGrid *grid, Box bounds, Mask *inside, int64_t *overlapped,
                   Error *err) {
  Filling filling = {grid->cells.begin, grid->cells, surface->base_winding, inside, 0};
  Box *cells = &filling.cells;
  for (int axis = 0; axis < 3; axis++) {
    if (cells->begin[axis] < bounds.begin[axis]) cells->begin[axis] = bounds.begin[axis];
    if (cells->end[axis] > bounds.end[axis]) cells->end[axis] = bounds.end[axis];
    if (cells->begin[axis] >= cells->end[axis]) return STATUS_OK;
  }
  TRY(rays_cast(surface, &(RayGrid){grid->origin, grid->pitch, *cells}, fill_row, &filling, err));
  *overlapped = filling.overlapped;
  return STATUS_OK;
}
