#include "src/lattice/table.h"

#include <stdlib.h>

#include "src/lattice/face_link.h"
#include "src/lattice/halo.h"

/* Links through a real inlet or outlet are left to src/lattice/openings.h, and those across a cut to
 * src/lattice/halo.h. */
static bool is_swapped(const Lattice *lattice, Voxel v, int i) {
  const Grid *grid = &lattice->host;
  const Voxel origin = link_origin(v, i);
  const Faces faces = lattice->faces;
  if (grid_is_ghost(grid, origin)) return false;
  if (grid_is_beyond(grid, origin, faces.axis) && (faces.ends == FACE_OPEN || faces.ends == FACE_FED))
    return false;
  return !grid_contains(grid, origin) && link_is_open(grid, v, i);
}

/* Adds the swaps of direction i in one row to `count`, each once, and lists them unless `swaps` is NULL. */
static int64_t row_swaps(const Lattice *lattice, Voxel v, int i, Swap *swaps, int64_t count) {
  const Grid *grid = &lattice->host;
  const int y = v.x[1] - lattice_c(i, 1), z = v.x[2] - lattice_c(i, 2), cx = lattice_c(i, 0),
            last = grid->size[0] - 1;
  const bool whole_row = !grid_contains(grid, (Voxel){{0, y, z}});
  for (v.x[0] = whole_row || cx > 0 ? 0 : last; v.x[0] <= (whole_row || cx < 0 ? last : 0); v.x[0]++) {
    if (!grid_has_node(grid, v) || !is_swapped(lattice, v, i)) continue;
    const Swap swap = lattice_face_link(lattice, v, i);
    if (swap.partner < 0 ? swap.slot > ~swap.partner : swap.slot >= swap.partner) continue;
    if (swaps) swaps[count] = swap;
    count++;
  }
  return count;
}

/* A batch is one direction in one slice. In that order the swaps run through memory from end to end. */
static int64_t batch_swaps(const Lattice *lattice, int batch, Swap *swaps) {
  const int *size = lattice->host.size;
  int64_t count = 0;
  if (!lattice_carries(lattice, 1 + batch / size[2])) return 0;
  for (int y = 0; y < size[1]; y++)
    count = row_swaps(lattice, (Voxel){{0, y, batch % size[2]}}, 1 + batch / size[2], swaps, count);
  return count;
}

static Status list_swaps(Lattice *lattice, Error *err) {
  const int batches = (Q - 1) * lattice->host.size[2];
  int64_t *first = calloc((size_t)batches + 1, sizeof *first);
  if (!first) return error_memory(err, "the boundary links");
#pragma omp parallel for schedule(dynamic, 16)
  for (int b = 0; b < batches; b++) first[b + 1] = batch_swaps(lattice, b, NULL);
  for (int b = 0; b < batches; b++) first[b + 1] += first[b];
  lattice->swap_count = first[batches];
  Swap *swaps = malloc(((size_t)lattice->swap_count + 1) * sizeof *swaps);
  const Status status = swaps ? STATUS_OK : error_memory(err, "the boundary links");
  if (swaps) {
#pragma omp parallel for schedule(dynamic, 16)
    for (int b = 0; b < batches; b++) batch_swaps(lattice, b, swaps + first[b]);
    lattice->swaps = pool_copy(&lattice->pool, swaps, lattice->swap_count, sizeof *swaps);
  }
  free(swaps);
  free(first);
  return status;
}

Status table_link(Lattice *lattice, Error *err) {
  Pool *pool = &lattice->pool;
  lattice->table = (Table){lattice->stride, pool_take(pool, lattice->stride, sizeof(uint32_t)),
                           pool_take(pool, ADJACENT_ROWS * lattice->stride, sizeof(uint32_t))};
  lattice_kernels(lattice, PRECISION_SINGLE)
      ->table_build(pool->backend, &(TableArgs){lattice->grid, lattice->table}, grid_words(&lattice->grid));
  TRY(list_swaps(lattice, err));
  return lattice->wide ? halo_list_links(lattice, err) : STATUS_OK;
}
