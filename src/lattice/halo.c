#include "src/lattice/halo.h"

#include <stdlib.h>

#include "geometry/slabs.h"
#include "src/lattice/face_link.h"
#include "src/lattice/numbering.h"

Status halo_number(Lattice *lattice, const Mask *fluid, Error *err) {
  const Range own = mask_slices(fluid);
  const bool wraps = faces_across(lattice->faces, 2) == FACE_PERIODIC;
  const bool cut[2] = {wraps || own.begin > 0, wraps || own.end < fluid->slab.slices};
  TRY(slabs_fetch(fluid, (Range){own.begin - cut[0], own.end + cut[1]}, &lattice->wide, err));
  int64_t length = 0;
  TRY(numbering_build(lattice->wide, lattice->faces, &lattice->numbered, &length, err));
  lattice->halo = halo_agree(fluid->slab.comm, mask_count(fluid), cut[0] ? mask_count_slice(fluid, 0) : 0,
                             cut[1] ? mask_count_slice(fluid, fluid->size[2] - 1) : 0);
  /* The ghosts before the slab move to their place behind it. */
  const int64_t slice = fluid->row_words * fluid->size[1], skipped = cut[0] ? slice : 0;
  uint32_t *before = (uint32_t *)lattice->numbered.before;
  for (int64_t i = 0; i < skipped; i++) before[i] += (uint32_t)lattice->halo.count;
  for (int64_t i = 0; i < mask_word_count(fluid); i++)
    before[skipped + i] -= (uint32_t)lattice->halo.ghosts[0];
  Grid *grid = &lattice->host;
  *grid = lattice->numbered;
  grid->size[2] = (int)fluid->size[2];
  grid->bits += skipped, grid->before += skipped;
  grid->cut[0] = cut[0], grid->cut[1] = cut[1];
  return STATUS_OK;
}

/* Both ranks go through the same links in the same order: those that arrive from above at the slice under the
 * cut. The rank under it lists their slots, and the rank above those of their partners. */
static int64_t list_side(const Lattice *lattice, int side, int64_t *slots) {
  const Grid *grid = &lattice->host;
  int64_t count = 0;
  for (int i = 1; i < Q && grid->cut[side]; i++) {
    Voxel v = {{0, 0, side ? grid->size[2] - 1 : -1}};
    for (v.x[1] = 0; v.x[1] < grid->size[1] && lattice_c(i, 2) < 0; v.x[1]++)
      for (v.x[0] = 0; v.x[0] < grid->size[0]; v.x[0]++) {
        if (!grid_has_node(grid, v) || !link_is_open(grid, v, i)) continue;
        if (lattice->faces.ends == FACE_FED && link_origin(v, i).x[lattice->faces.axis] < 0) continue;
        const Swap swap = lattice_face_link(lattice, v, i);
        if (slots) slots[count] = side ? (swap.partner < 0 ? ~swap.slot : swap.slot) : swap.partner;
        count++;
      }
  }
  return count;
}

Status halo_list_links(Lattice *lattice, Error *err) {
  int64_t *counts = lattice->halo_counts;
  for (int side = 0; side < 2; side++) counts[side] = list_side(lattice, side, NULL);
  int64_t *slots = calloc((size_t)(counts[0] + counts[1]) + 1, sizeof *slots);
  if (!slots) return error_memory(err, "the links between ranks");
  for (int side = 0; side < 2; side++) list_side(lattice, side, slots + (side ? counts[0] : 0));
  lattice->halo_slots = pool_copy(&lattice->pool, slots, counts[0] + counts[1], sizeof *slots);
  free(slots);
  return STATUS_OK;
}
