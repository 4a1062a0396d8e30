#include "geometry/scan/sweep.h"

#include <omp.h>
#include <stdlib.h>

#include "src/base/machine.h"

Sweep sweep_plan(const Volume *volume, Box box, int64_t group) {
  const VolumeInfo *info = volume_info(volume);
  Sweep sweep = {volume, info->type, box, {0, 0, 0}, group, info->sequential ? 1 : omp_get_max_threads()};
  for (int axis = 0; axis < 3; axis++) sweep.size[axis] = box.end[axis] - box.begin[axis];
  if (sweep.threads > sweep.size[2] / group) sweep.threads = (int)(sweep.size[2] / group);
  return sweep;
}

static Status visit_group(const Sweep *sweep, int64_t first, VolumeReader **reader, void *page,
                          PageVisitor *visit, void *context, Error *err) {
  if (!page) return error_memory(err, "a page of the scan");
  if (!*reader) TRY(volume_reader_create(sweep->volume, reader, err));
  for (int64_t z = first; z < first + sweep->group; z++) {
    TRY(volume_read(*reader, &sweep->box, sweep->box.begin[2] + z, page, err));
    visit(context, omp_get_thread_num(), z, page);
  }
  return STATUS_OK;
}

Status sweep_run(const Sweep *sweep, PageVisitor *visit, void *context, Error *err) {
  const size_t page_bytes = (size_t)(sweep->size[0] * sweep->size[1]) * sample_bytes(sweep->type);
  TRY(machine_require((double)page_bytes * sweep->threads, "reading a page on each thread",
                      "use --crop or fewer --threads", err));
  Status status = STATUS_OK;
  _Atomic int64_t failed = INT64_MAX;
#pragma omp parallel num_threads(sweep->threads)
  {
    VolumeReader *reader = NULL;
    void *page = malloc(page_bytes);
#pragma omp for schedule(monotonic : dynamic)
    for (int64_t first = 0; first < sweep->size[2]; first += sweep->group) {
      if (first > failed) continue;
      Error own;
      const Status result = visit_group(sweep, first, &reader, page, visit, context, &own);
      if (result == STATUS_OK) continue;
#pragma omp critical
      if (first < failed) {
        failed = first;
        status = result;
        *err = own;
      }
    }
    free(page);
    volume_reader_destroy(reader);
  }
  return status;
}
