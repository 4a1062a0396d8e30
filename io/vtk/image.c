#include "io/vtk/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/atomic_file.h"
#include "io/vtk/piece.h"

static Piece whole_piece(const Image *image, ImageWindow window) {
  return (Piece){image, window, {0, window_points(window, 2) - 1}, NULL};
}

Status vtk_write_image(const Image *image, ImageWindow window, const char *path, Progress progress,
                       Error *err) {
  const Piece whole = whole_piece(image, window);
  return piece_write(&whole, path, progress, err);
}

/* The number of the window's slices that lie before a slice of the image. */
static int64_t slices_before(ImageWindow window, int64_t slice) {
  if (slice <= window.box.begin[2]) return 0;
  if (slice < window.box.end[2]) window.box.end[2] = slice;
  return window_points(window, 2);
}

/* Neighbouring slabs must share a slice, or ParaView loads nothing. So each rank lends its first slice to the
 * one before. `slices` has room for two: the one lent, then the one borrowed. */
static Status borrow_slice(const Piece *whole, Range own, uint8_t *slices, Piece *share, Error *err) {
  Comm *comm = whole->image->comm;
  const bool holds = range_length(own) > 0, borrows = holds && own.end <= whole->slices.last;
  const size_t bytes = piece_slice_bytes(whole);
  if (holds && own.begin > 0) TRY(piece_copy_slice(whole, own.begin, slices, err));
  const int64_t turn = comm_exscan(comm, holds);
  comm_fetch(comm, (Range){turn, turn + holds}, slices, (Range){turn + 1, turn + 1 + borrows}, slices + bytes,
             bytes);
  *share = (Piece){
      whole->image, whole->window, {own.begin, own.end - 1 + borrows}, borrows ? slices + bytes : NULL};
  return STATUS_OK;
}

/* Cuts this rank's share into `count` slabs, and lists them. */
static Status write_share(const Piece *share, int count, const char *folder, Extent *slabs, Progress progress,
                          Error *err) {
  const int before = (int)comm_exscan(share->image->comm, count);
  const int64_t first = share->slices.first, span = share->slices.last - first;
  for (int i = 0; i < count; i++) {
    slabs[i] = (Extent){first + span * i / count, first + span * (i + 1) / count};
    char name[PATH_MAX + 32];
    snprintf(name, sizeof name, SLAB_NAME, folder, before + i);
    TRY(piece_write(&(Piece){share->image, share->window, slabs[i], i + 1 == count ? share->lent : NULL},
                    name, progress_part(progress, (double)i / count, (i + 1.0) / count), err));
  }
  return STATUS_OK;
}

/* A rank that holds only the last slice has lent all that it has. */
static int slabs_of_share(const Piece *share, int count) {
  const int64_t span = share->slices.last - share->slices.first;
  if (span <= 0) return span == 0 && share->slices.first == 0;
  return span < count ? (int)span : count;
}

static Status write_index(const Piece *whole, const Extent *own, int count, const char *folder,
                          const char *path, Error *err) {
  Comm *comm = whole->image->comm;
  void *slabs = NULL;
  int64_t total = 0;
  Status status = comm_gather(comm, own, count, sizeof *own, &slabs, &total, err);
  if (status == STATUS_OK && comm_is_leader(comm))
    status = piece_write_index(whole, slabs, (int)total, basename(folder), path, err);
  free(slabs);
  return status;
}

Status vtk_write_slabs(const Image *image, ImageWindow window, int count, const char *path, Progress progress,
                       Error *err) {
  char folder[PATH_MAX];
  snprintf(folder, sizeof folder, "%.*s", (int)(strlen(path) - strlen(".pvti")), path);
  TRY(folder_create(folder, err));
  const Piece whole = whole_piece(image, window);
  const Range held = image->comm ? image->held : (Range){0, image->size[2]},
              own = {slices_before(window, held.begin), slices_before(window, held.end)};
  count = (count + comm_size(image->comm) - 1) / comm_size(image->comm);
  uint8_t *slices = calloc(2, piece_slice_bytes(&whole));
  Extent *slabs = calloc((size_t)count, sizeof *slabs);
  Piece share;
  Status status =
      slices && slabs ? borrow_slice(&whole, own, slices, &share, err) : error_memory(err, "the VTK file");
  if (status == STATUS_OK) {
    count = slabs_of_share(&share, count);
    status = write_share(&share, count, folder, slabs, progress, err);
  }
  if (status == STATUS_OK) status = write_index(&whole, slabs, count, folder, path, err);
  free(slices);
  free(slabs);
  return status;
}
