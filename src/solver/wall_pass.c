#include "src/solver/wall_pass.h"

#include <stdlib.h>

/* Below 1, a low viscosity is unstable; at 2, the walls would never move. At a high viscosity the stress
 * takes long to relax, and the damping must fall as its rate does for the walls to add no energy. */
#define DAMPING 1.4

Status wall_pass_build(const Lattice *lattice, Precision precision, Populations populations, Pool *pool,
                       WallPass *pass, Error *err) {
  const Walls walls = lattice->interpolated;
  *pass = (WallPass){lattice, lattice_kernels(lattice, precision), precision_bytes(precision),
                     .args = {populations, walls, .axis = lattice->faces.axis}};
  if (!lattice->interpolates) return STATUS_OK;
  pass->args.shifts = pool_take(pool, walls.link_count, pass->value_bytes);
  pass->args.surpluses = pool_take(pool, walls.count, pass->value_bytes);
  pass->args.detours = pool_take(pool, walls.patch_count, sizeof(Detour));
  pass->detours = calloc((size_t)walls.patch_count + 1, sizeof(Detour));
  return pass->detours ? STATUS_OK : error_memory(err, "the walls");
}

void wall_pass_release(WallPass *pass) {
  free(pass->detours);
  pass->detours = NULL;
}

static Backend *backend_of(const WallPass *pass) {
  return pass->lattice->pool.backend;
}

void wall_pass_start(WallPass *pass, const Relaxation *relaxation) {
  if (!pass->lattice->interpolates) return;
  WallArgs *args = &pass->args;
  args->damping = DAMPING / (1 + relaxation->shear);
  backend_clear(backend_of(pass), args->shifts, (size_t)args->walls.link_count * pass->value_bytes);
  backend_clear(backend_of(pass), args->surpluses, (size_t)args->walls.count * pass->value_bytes);
}

void wall_pass_before(WallPass *pass, bool odd) {
  if (!pass->lattice->interpolates) return;
  pass->args.odd = odd;
  pass->run->wall_conserve(backend_of(pass), &pass->args, pass->args.walls.patch_count);
  pass->run->wall_bounce(backend_of(pass), &pass->args, pass->args.walls.count);
}

void wall_pass_after(const WallPass *pass) {
  if (pass->lattice->interpolates)
    pass->run->wall_answer(backend_of(pass), &pass->args, pass->args.walls.count);
}

void wall_pass_add_flows(const WallPass *pass, double *planes) {
  if (!pass->lattice->interpolates) return;
  const int64_t patches = pass->args.walls.patch_count;
  const int count = lattice_planes(pass->lattice);
  pass->run->wall_detour(backend_of(pass), &pass->args, patches);
  /* The planes are whole, so only one rank keeps them while the detours of all are added up. */
  if (!comm_is_leader(pass->lattice->slab.comm)) memset(planes, 0, (size_t)count * sizeof *planes);
  backend_copy(backend_of(pass), pass->detours, pass->args.detours, (size_t)patches * sizeof(Detour));
  for (const Detour *detour = pass->detours; detour < pass->detours + patches; detour++)
    for (int layer = 0; layer < BLOCK_SIDE && detour->plane + layer < count; layer++)
      planes[detour->plane + layer] += detour->flows[layer];
  comm_reduce(pass->lattice->slab.comm, REDUCE_SUM, planes, count);
}

void wall_pass_add_drag(const WallPass *pass, const DragArgs *drag, double force[3]) {
  if (!pass->lattice->interpolates) return;
  WallArgs args = pass->args;
  args.dragging = drag->links;
  double added[3];
  pass->run->wall_drag(backend_of(pass), &args, args.walls.count, added);
  for (int axis = 0; axis < 3; axis++) force[axis] += added[axis];
}
