#include "src/checkpoint/stream.h"

static void copy(const DistributedArray *array, void *to, const void *from, int64_t count) {
  const size_t bytes = (size_t)count * item_bytes(array->type);
  if (bytes > 0 && array->backend) backend_copy(array->backend, to, from, bytes);
  else if (bytes > 0) memcpy(to, from, bytes);
}

static bool has_file(const Stream *stream, const Archive *at) {
  return stream->store && at->checkpointer->status == STATUS_OK;
}

static void move_file(const Stream *stream, const Archive *at, int64_t count) {
  Error err;
  if (has_file(stream, at)) archive_fail(at, store_move(stream->store, stream->chunks, count, &err), &err);
}

/* The chunk has `count` items, and this rank's first is its number `offset`, which may lie outside it. */
static void move_chunk(const Stream *stream, const Archive *at, const DistributedArray *array, int64_t offset,
                       int64_t count) {
  const size_t width = item_bytes(array->type);
  const Range all = {0, comm_is_leader(stream->comm) ? count : 0};
  Range own = {offset > 0 ? offset : 0, offset + array->count < count ? offset + array->count : count};
  char *items = array->items;
  if (range_length(own) > 0) items += (size_t)(own.begin - offset) * width;
  else own = (Range){0, 0};
  const bool alone = comm_size(stream->comm) == 1;
  char *whole = stream->chunks, *part = alone ? whole : whole + STORE_CHUNK_BYTES;
  if (at->loading) {
    move_file(stream, at, count);
    if (!alone) comm_fetch(stream->comm, all, whole, own, part, width);
    copy(array, items, part, range_length(own));
  } else {
    copy(array, part, items, range_length(own));
    if (!alone) comm_fetch(stream->comm, own, part, all, whole, width);
    move_file(stream, at, count);
  }
}

void stream_distributed(const Stream *stream, const Archive *at, DistributedArray array) {
  const int64_t before = comm_exscan(stream->comm, array.count),
                most = STORE_CHUNK_BYTES / (int64_t)item_bytes(array.type);
  int64_t length = comm_total(stream->comm, array.count), first = 0;
  Error err;
  if (has_file(stream, at))
    archive_fail(at, store_select(stream->store, at->path, array.type, &length, &err), &err);
  do {
    move_chunk(stream, at, &array, before - first, length - first < most ? length - first : most);
    first += most;
  } while (first < length);
  /* A back end that has failed copies nothing, and that must not replace a good checkpoint. */
  if (array.backend) archive_fail(at, backend_status(array.backend, &err), &err);
}
