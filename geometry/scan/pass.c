#include "geometry/scan/pass.h"

#include <omp.h>
#include <stdlib.h>

#include "base/machine.h"

Pass pass_plan(const Volume *volume, const Shading *shading, Box box, int64_t group, Comm *comm) {
  const VolumeInfo *info = volume_info(volume);
  Pass pass = {volume,
               shading,
               shading ? SCALAR_FLOAT32 : info->type,
               box,
               {0, 0, 0},
               group,
               .threads = info->sequential ? 1 : omp_get_max_threads()};
  pass.every = 1;
  for (int axis = 0; axis < 3; axis++) pass.size[axis] = box.end[axis] - box.begin[axis];
  pass.comm = slab_plan(comm, pass.size[2] / group, &pass.own).comm;
  if (pass.threads > range_length(pass.own)) pass.threads = (int)range_length(pass.own);
  return pass;
}

/* A multiple of a float's size. */
static size_t stored_bytes(const Pass *pass) {
  return ((size_t)(pass->size[0] * pass->size[1]) * scalar_bytes(volume_info(pass->volume)->type) + 63) / 64 *
         64;
}

static Status visit_group(const Pass *pass, int64_t first, VolumeReader **reader, void *slice,
                          SliceVisitor *visit, void *context, Error *err) {
  if (!slice) return error_memory(err, "a page of the scan");
  float *flat = pass->shading ? (float *)slice + stored_bytes(pass) / sizeof *flat : NULL;
  if (!*reader) TRY(volume_reader_create(pass->volume, reader, err));
  for (int64_t z = first; z < first + pass->group; z++) {
    const int64_t stored_z = pass->box.begin[2] + pass->own.begin * pass->group + z;
    TRY(volume_read(*reader, &pass->box, stored_z, slice, err));
    if (flat)
      shading_remove(pass->shading, pass->box, stored_z, volume_info(pass->volume)->type, slice, flat);
    visit(context, omp_get_thread_num(), z, flat ? flat : slice);
  }
  return STATUS_OK;
}

Status pass_run(const Pass *pass, SliceVisitor *visit, void *context, Error *err) {
  const size_t slice_bytes =
      stored_bytes(pass) + (pass->shading ? (size_t)(pass->size[0] * pass->size[1]) * sizeof(float) : 0);
  TRY(machine_require((double)slice_bytes * pass->threads, "reading a page on each thread",
                      "use --crop or fewer --threads", err));
  Status status = STATUS_OK;
  _Atomic int64_t failed = INT64_MAX;
#pragma omp parallel num_threads(pass->threads)
  {
    VolumeReader *reader = NULL;
    void *slice = malloc(slice_bytes);
#pragma omp for schedule(monotonic : dynamic)
    for (int64_t first = 0; first < range_length(pass->own) * pass->group; first += pass->group) {
      const bool is_wanted = (pass->own.begin + first / pass->group) % pass->every == 0 &&
                             (!pass->wants || pass->wants(context, first));
      if (first > failed || !is_wanted) continue;
      Error own;
      const Status result = visit_group(pass, first, &reader, slice, visit, context, &own);
      if (result == STATUS_OK) continue;
#pragma omp critical
      if (first < failed) {
        failed = first;
        status = result;
        *err = own;
      }
    }
    free(slice);
    volume_reader_destroy(reader);
  }
  return comm_agree(pass->comm, status, err);
}
