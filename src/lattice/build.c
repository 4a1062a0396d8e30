#include "src/lattice/build.h"

#include <stdlib.h>

#include "src/lattice/face_link.h"
#include "src/lattice/halo.h"
#include "src/lattice/numbering.h"
#include "src/lattice/walls.h"

static Status number_nodes(Lattice *lattice, const Mask *fluid, Error *err) {
  if (comm_size(fluid->slab.comm) > 1) {
    TRY(halo_number(lattice, fluid, err));
  } else {
    TRY(numbering_build(fluid, lattice->faces, &lattice->numbered, &lattice->halo.count, err));
    lattice->host = lattice->numbered;
  }
  lattice->nodes = lattice->halo.count;
  lattice->whole_nodes = comm_total(fluid->slab.comm, lattice->nodes);
  if (lattice->nodes > LATTICE_NODE_LIMIT)
    return error_set(
        err, STATUS_INPUT,
        "one process would hold %.3g fluid voxels and the limit is %.3g; use --crop, or more ranks",
        (double)lattice->nodes, (double)LATTICE_NODE_LIMIT);
  return STATUS_OK;
}

static void build_table(Lattice *lattice, int64_t words) {
  Pool *pool = &lattice->pool;
  lattice->grid = lattice->host;
  const Grid *all = &lattice->numbered;
  const int64_t all_words = (int64_t)all->row_words * all->size[1] * all->size[2],
                skipped = lattice->host.bits - all->bits;
  lattice->grid.bits = (uint64_t *)pool_copy(pool, all->bits, all_words, sizeof(uint64_t)) + skipped;
  lattice->grid.before = (uint32_t *)pool_copy(pool, all->before, all_words, sizeof(uint32_t)) + skipped;
  /* An odd multiple of 32 aligns every array for the GPU, and spreads them over the CPU's cache sets. It has
   * room for the ghosts' moments. */
  const int64_t stride =
      ((lattice->nodes + lattice->halo.ghosts[0] + lattice->halo.ghosts[1] + 31) / 32 | 1) * 32;
  lattice->table = (Table){stride, pool_take(pool, stride, sizeof(uint32_t)),
                           pool_take(pool, TABLE_ROWS * stride, sizeof(uint32_t))};
  pool->backend->kernels[PRECISION_SINGLE]->table_build(pool->backend,
                                                        &(TableArgs){lattice->grid, lattice->table}, words);
}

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

Status lattice_create(Backend *backend, Medium medium, Faces faces, Lattice **out, Error *err) {
  *out = NULL;
  const Mask *fluid = medium.pore;
  Lattice *lattice = calloc(1, sizeof *lattice);
  if (!lattice) return error_memory(err, "the node list");
  *lattice = (Lattice){
      .pool = {backend, NULL}, .faces = faces, .slab = fluid->slab, .voxels = mask_whole_voxels(fluid)};
  Status status = number_nodes(lattice, fluid, err);
  if (status == STATUS_OK) {
    build_table(lattice, mask_word_count(fluid));
    backend->kernels[PRECISION_SINGLE]->table_count_walls(backend, &lattice->table, lattice->nodes,
                                                          &lattice->walls);
    status = list_swaps(lattice, err);
  }
  if (status == STATUS_OK && lattice->wide) status = halo_list_links(lattice, err);
  if (status == STATUS_OK) status = backend_status(backend, err);
  if (status == STATUS_OK) status = walls_place(lattice, &medium.shape, err);
  if (status == STATUS_OK) *out = lattice;
  else lattice_destroy(lattice);
  return status;
}

void lattice_destroy(Lattice *lattice) {
  if (!lattice) return;
  pool_release(&lattice->pool);
  numbering_release(&lattice->numbered);
  mask_destroy(lattice->wide);
  free(lattice);
}
