#include "geometry/byte_volume.h"

#include "base/huge_pages.h"
#include "base/machine.h"
#include "base/order.h"

static Status take_slices(const ByteVolume *volume, Range slices, ByteSlices *out, Error *err) {
  const double bytes = (double)volume->size[0] * (double)volume->size[1] * (double)range_length(slices);
  TRY(machine_require(bytes, "placing the walls, at a byte a voxel,", "use --crop or --bin", err));
  *out = (ByteSlices){slices, huge_calloc((size_t)bytes + 1, 1)};
  return out->values ? STATUS_OK : error_memory(err, "placing the walls");
}

Status byte_volume_create(const int64_t size[3], const bool wraps[3], Comm *comm, ByteVolume *volume,
                          Error *err) {
  Range own;
  comm = slab_plan(comm, size[2], &own).comm;
  *volume = (ByteVolume){{size[0], size[1], size[2]}, {wraps[0], wraps[1], wraps[2]}, .comm = comm};
  return take_slices(volume, own, &volume->own, err);
}

void byte_volume_release(ByteVolume *volume) {
  free(volume->own.values);
  volume->own.values = NULL;
}

Range byte_volume_reach(const ByteVolume *volume, Range wanted) {
  const int64_t slices = volume->size[2];
  if (!volume->wraps[2])
    wanted = (Range){clamp_whole(wanted.begin, 0, slices), clamp_whole(wanted.end, 0, slices)};
  const bool is_all = range_length(wanted) >= slices || wanted.begin < -slices || wanted.end > 2 * slices;
  return is_all ? (Range){0, slices} : wanted;
}

Status byte_volume_fetch(const ByteVolume *volume, Range wanted, ByteSlices *out, Error *err) {
  if (comm_size(volume->comm) == 1) return STATUS_OK;
  wanted = byte_volume_reach(volume, wanted);
  free(out->values);
  out->values = NULL;
  TRY(take_slices(volume, wanted, out, err));
  comm_fetch(volume->comm, volume->own.slices, volume->own.values, wanted, out->values,
             (size_t)(volume->size[0] * volume->size[1]));
  return STATUS_OK;
}

Status byte_volume_gather(ByteVolume *volume, Error *err) {
  ByteSlices whole = {.values = NULL};
  TRY(byte_volume_fetch(volume, (Range){0, volume->size[2]}, &whole, err));
  if (!whole.values) return STATUS_OK;
  byte_volume_release(volume);
  volume->own = whole;
  volume->comm = NULL;
  return STATUS_OK;
}
