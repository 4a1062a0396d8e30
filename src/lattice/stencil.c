#include "src/lattice/stencil.h"

Stencil stencil_build(const Grid *grid, int64_t nodes, int dimensions, Pool *pool) {
  Backend *backend = pool->backend;
  const Kernels *run = backend->kernels[PRECISION_SINGLE];
  const int64_t words = grid_words(grid);
  Pool scratch = {backend, NULL};
  StencilArgs args = {*grid,
                      {.links = dimensions == 2 ? PLANE_LINKS : ALL_LINKS},
                      pool_take(&scratch, words + 1, sizeof(uint32_t))};
  Stencil *stencil = &args.stencil;
  stencil->grouped_count = nodes - nodes % STENCIL_GROUP;
  for (int axis = 0; axis < 3; axis++)
    if (grid->faces[axis] == FACE_PRESSURE) stencil->negating |= 6U << 2 * axis;
  stencil->flags = pool_take(pool, nodes, sizeof(uint32_t));
  for (int half = 0; half < 2; half++) stencil->offsets[half] = pool_take(pool, nodes, sizeof(uint32_t));
  stencil->starts = pool_take(pool, nodes / STENCIL_GROUP + 1, sizeof(RowStarts));
  run->stencil_start_groups(backend, &args, words);
  run->stencil_link(backend, &args, words);
  stencil->listed_count = backend_scan(backend, args.listed_before, words);
  stencil->listed = pool_take(pool, Q * stencil->listed_count, sizeof(uint32_t));
  run->stencil_list(backend, &args, words);
  pool_release(&scratch);
  return *stencil;
}

double stencil_bytes(double nodes, double voxels, int dimensions) {
  const double listed = fmin(2 * dimensions / pow(voxels, 1.0 / dimensions), 1); /* on the faces */
  return nodes * (sizeof(uint32_t) * (3 + Q * listed) + (double)sizeof(RowStarts) / STENCIL_GROUP);
}
