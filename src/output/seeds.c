#include "src/output/seeds.h"

#include <stdlib.h>

#include "base/random.h"

/* The digits of `index`, mirrored about the point. Those in bases 2 and 3 are Halton's points, which cover a
 * square evenly however many are taken. */
static double radical_inverse(int index, int base) {
  double value = 0;
  for (double unit = 1.0 / base; index > 0; index /= base, unit /= base) value += unit * (index % base);
  return value;
}

static Voxel inlet_voxel(const Grid *grid, int axis, int64_t place) {
  const int across = axis == 0 ? 1 : 0;
  Voxel v = {{0, 0, 0}};
  v.x[across] = (int)(place % grid->size[across]);
  v.x[axis == 2 ? 1 : 2] = (int)(place / grid->size[across]);
  return v;
}

static double inflow(const Fluxes *fluxes, Voxel v) {
  if (!grid_has_node(&fluxes->grid, v)) return 0;
  return fmax(fluxes->low[fluxes->field->faces.axis][grid_rank(&fluxes->grid, v)], 0);
}

/* The first place from `low` to `high` whose running total exceeds `target`, which is kept below the last. */
static int64_t find_place(const double *totals, int64_t low, int64_t high, double target) {
  target = fmin(target, nextafter(totals[high], 0));
  while (low < high) {
    const int64_t middle = (low + high) / 2;
    if (totals[middle] > target) high = middle;
    else low = middle + 1;
  }
  return low;
}

/* `target` chooses the row, and `share` of the row's inflow the place in it. With one number for both, the
 * seeds of a uniform inflow would fall in a few columns. */
static int64_t choose_place(const double *totals, int64_t places, int64_t width, double target,
                            double share) {
  const int64_t first = find_place(totals, 0, places - 1, target) / width * width, last = first + width - 1;
  const double before = first > 0 ? totals[first - 1] : 0;
  return find_place(totals, first, last, before + share * (totals[last] - before));
}

/* The inflow through the ranks before this one, and through all. */
static Status share_inflow(Comm *comm, double own, double *before, double *all, Error *err) {
  void *gathered = NULL;
  int64_t ranks = 0;
  TRY(comm_gather(comm, &own, 1, sizeof own, &gathered, &ranks, err));
  for (int rank = 0; rank < ranks; rank++) {
    if (rank == comm_rank(comm)) *before = *all;
    *all += ((const double *)gathered)[rank];
  }
  free(gathered);
  return STATUS_OK;
}

Status seeds_place(const Fluxes *fluxes, int *count, Particle *particles, Error *err) {
  const Grid *grid = &fluxes->grid;
  const Mask *fluid = fluxes->field->fluid;
  const int axis = fluxes->field->faces.axis;
  const int64_t places = axis == 2 && fluid->slab.first > 0 ? 0 : mask_voxels(fluid) / grid->size[axis];
  double *totals = calloc((size_t)places + 1, sizeof *totals), own = 0, before = 0, all = 0;
  if (!totals) return error_memory(err, "the streamlines");
  for (int64_t place = 0; place < places; place++)
    totals[place] = own += inflow(fluxes, inlet_voxel(grid, axis, place));
  const Status status = share_inflow(fluid->slab.comm, own, &before, &all, err);
  if (!(all > 0)) *count = 0;
  Random random = {1};
  for (int line = 0; line < *count; line++) {
    Particle *particle = &particles[line];
    *particle = (Particle){line, PARTICLE_MOVING, .voxel = {{-1, -1, -1}}};
    for (int d = 0; d < 3; d++) particle->within[d] = d == axis ? 0 : random_uniform(&random);
    const double target = all * radical_inverse(line + 1, 3);
    if (target < before || target >= before + own) continue;
    const int64_t place = choose_place(totals, places, grid->size[axis == 0 ? 1 : 0], target - before,
                                       radical_inverse(line + 1, 2));
    particle->voxel = inlet_voxel(grid, axis, place);
    particle->voxel.x[2] += (int)fluid->slab.first;
  }
  free(totals);
  return status;
}
