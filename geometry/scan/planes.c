#include "geometry/scan/planes.h"

#include <stdlib.h>

#include "geometry/slabs.h"

typedef struct {
  Pass pass;
  int64_t every;
  const Cut *cut;
  Plane *planes;
} Gathering;

static bool wants_slice(const void *context, int64_t z) {
  const Gathering *g = context;
  z += g->pass.own.begin;
  return z % g->every == 0 || z == plane_position(g->cut, 2);
}

static void gather_slice(void *context, int thread, int64_t z, const void *slice) {
  (void)thread;
  const Gathering *g = context;
  const int64_t *size = g->pass.size, bytes = (int64_t)scalar_bytes(g->pass.type);
  z += g->pass.own.begin;
  if (z == plane_position(g->cut, 2))
    scalars_to_double(g->pass.type, slice, size[0] * size[1], g->planes[2].values);
  if (z % g->every != 0) return;
  for (int64_t y = 0; y < size[1]; y++)
    scalars_to_double(g->pass.type, (const char *)slice + (y * size[0] + plane_position(g->cut, 0)) * bytes,
                      1, g->planes[0].values + z / g->every * size[1] + y);
  scalars_to_double(g->pass.type, (const char *)slice + plane_position(g->cut, 1) * size[0] * bytes, size[0],
                    g->planes[1].values + z / g->every * size[0]);
}

static Status plane_create(const int64_t size[3], int axis, Plane *plane, Error *err) {
  *plane = (Plane){size[COLUMN_AXIS[axis]], size[ROW_AXIS[axis]], NULL};
  plane->values = calloc((size_t)(plane->width * plane->height), sizeof *plane->values);
  return plane->values ? STATUS_OK : error_memory(err, "the pictures");
}

Status planes_gather(const Pass *pass, const Cut *cut, Plane planes[3], Error *err) {
  Gathering g = {*pass, pass->every, cut, planes};
  g.pass.every = 1, g.pass.wants = wants_slice;
  const int64_t size[3] = {pass->size[0], pass->size[1], (pass->size[2] + g.every - 1) / g.every};
  for (int axis = 0; axis < 3; axis++) TRY(plane_create(size, axis, planes + axis, err));
  TRY(pass_run(&g.pass, gather_slice, &g, err));
  for (int axis = 0; axis < 3; axis++)
    comm_reduce(pass->comm, REDUCE_SUM, planes[axis].values, planes[axis].width * planes[axis].height);
  return STATUS_OK;
}

Status planes_of_mask(const Mask *pore, const Cut *cut, Plane planes[3], Error *err) {
  const int64_t size[3] = {pore->size[0], pore->size[1], pore->slab.slices};
  for (int axis = 0; axis < 3; axis++) {
    Plane *plane = planes + axis;
    Mask *own = NULL;
    TRY(plane_create(size, axis, plane, err));
    TRY(slabs_plane(pore, axis,
                    plane_position(cut, axis) * size[axis] / (cut->frame.end[axis] - cut->frame.begin[axis]),
                    &own, err));
    for (int64_t i = 0; i < plane->width * plane->height; i++) {
      int64_t voxel[3] = {0, 0, 0};
      voxel[COLUMN_AXIS[axis]] = i % plane->width, voxel[ROW_AXIS[axis]] = i / plane->width;
      plane->values[i] = !mask_get(own, voxel[0], voxel[1], voxel[2]);
    }
    mask_destroy(own);
  }
  return STATUS_OK;
}
