/* An array is two base64 texts: a header of block count, block size, last block's size and each block's
 * compressed size; then the compressed blocks, end to end. */
#include "io/vtk/blocks.h"

#include <errno.h>
#include <fcntl.h>
#include <nettle/base64.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "io/vtk/codec.h"

enum { BLOCK_BYTES = 1 << 19, STRETCH_BYTES = 1 << 23, HEADER_LEAD = 3, CARRY_LIMIT = 2 };

typedef struct {
  const Rows *rows;
  int64_t block_rows, blocks;
  size_t room; /* for a compressed block */
  int descriptor;
  uint64_t *header;
  _Atomic int64_t taken, placed; /* counts of blocks */
  /* Threads change these in the order of their blocks. Base64 takes three bytes at a time, so up to two of
   * a block are carried over to the next. */
  off_t end;
  uint8_t carry[CARRY_LIMIT];
  size_t carried;
} Stream;

typedef struct {
  uint8_t *raw, *packed;
  char *text;
  void *scratch;
} Buffers;

/* A part of the stream, and its place in the file. */
typedef struct {
  const void *bytes;
  size_t count;
  off_t offset;
} Span;

static int put(const Stream *stream, Span span, char *text) {
  const size_t length = BASE64_ENCODE_RAW_LENGTH(span.count);
  base64_encode_raw(text, span.count, span.bytes);
  for (size_t done = 0; done < length;) {
    const ssize_t written = pwrite(stream->descriptor, text + done, length - done, span.offset + (off_t)done);
    if (written <= 0) return written < 0 ? errno : EIO;
    done += (size_t)written;
  }
  return 0;
}

static size_t block_bytes(const Stream *stream, int64_t block) {
  const int64_t left = stream->rows->rows - block * stream->block_rows;
  return (size_t)(left < stream->block_rows ? left : stream->block_rows) * stream->rows->row_bytes;
}

static size_t pack(const Stream *stream, int64_t block, const Buffers *buffers) {
  const Rows *rows = stream->rows;
  const size_t bytes = block_bytes(stream, block);
  const int64_t first = block * stream->block_rows;
  rows->fill(rows->context, (Range){first, first + (int64_t)(bytes / rows->row_bytes)}, buffers->raw,
             buffers->scratch);
  return vtk_compress(buffers->raw, bytes, buffers->packed + CARRY_LIMIT, stream->room);
}

static Span take_place(Stream *stream, int64_t block, uint8_t *packed, size_t size) {
  uint8_t *first = packed + CARRY_LIMIT - stream->carried;
  const size_t count = stream->carried + size;
  memcpy(first, stream->carry, stream->carried);
  stream->carried = block + 1 < stream->blocks ? count % 3 : 0;
  const Span span = {first, count - stream->carried, stream->end};
  memcpy(stream->carry, first + span.count, stream->carried);
  stream->header[HEADER_LEAD + block] = size;
  stream->end += (off_t)BASE64_ENCODE_RAW_LENGTH(span.count);
  return span;
}

/* Starts to send what lies well behind a span to the disk, so that little is left for the file's closing to
 * wait for. It is only a hint. */
static void send_on(const Stream *stream, Span span) {
  const off_t stretch = (span.offset + (off_t)BASE64_ENCODE_RAW_LENGTH(span.count)) / STRETCH_BYTES;
  if (stretch > span.offset / STRETCH_BYTES && stretch >= 2)
    (void)sync_file_range(stream->descriptor, (stretch - 2) * STRETCH_BYTES, STRETCH_BYTES,
                          SYNC_FILE_RANGE_WRITE);
}

/* A block waits only for its place. OpenMP's `ordered` would not do: in GCC it holds the next block back
 * until this one is written too. */
static int put_block(Stream *stream, int64_t block, const Buffers *buffers, Progress progress) {
  const size_t size = pack(stream, block, buffers);
  while (stream->placed < block) sched_yield();
  const Span span = take_place(stream, block, buffers->packed, size);
  progress_report(progress, (double)block / (double)stream->blocks);
  stream->placed++;
  const int failure = size > 0 ? put(stream, span, buffers->text) : ENOMEM;
  send_on(stream, span);
  return failure;
}

static int put_blocks(Stream *stream, Progress progress) {
  int failure = 0;
#pragma omp parallel reduction(max : failure) if (stream->blocks > 1)
  {
    const Buffers buffers = {malloc(block_bytes(stream, 0)), malloc(CARRY_LIMIT + stream->room),
                             malloc(BASE64_ENCODE_RAW_LENGTH(CARRY_LIMIT + stream->room)),
                             malloc(stream->rows->scratch_bytes + 1)};
    failure = buffers.raw && buffers.packed && buffers.text && buffers.scratch ? 0 : ENOMEM;
    for (int64_t block = 0; !failure && (block = stream->taken++) < stream->blocks;)
      failure = put_block(stream, block, &buffers, progress);
    free(buffers.raw);
    free(buffers.packed);
    free(buffers.text);
    free(buffers.scratch);
  }
  return failure;
}

int vtk_write_rows(FILE *file, const Rows *rows, Progress progress) {
  if (fflush(file) != 0) return errno;
  Stream stream = {rows, (int64_t)((BLOCK_BYTES + rows->row_bytes - 1) / rows->row_bytes),
                   .descriptor = fileno(file)};
  stream.blocks = (rows->rows + stream.block_rows - 1) / stream.block_rows;
  stream.room = vtk_compressed_limit(block_bytes(&stream, 0));
  const size_t header_bytes = (size_t)(HEADER_LEAD + stream.blocks) * sizeof *stream.header;
  const off_t start = ftello(file);
  stream.end = start + (off_t)BASE64_ENCODE_RAW_LENGTH(header_bytes);
  stream.header = malloc(header_bytes);
  char *text = malloc(BASE64_ENCODE_RAW_LENGTH(header_bytes));
  int failure = stream.room > 0 && stream.header && text ? 0 : ENOMEM;
  if (!failure && stream.blocks > 0) failure = put_blocks(&stream, progress);
  if (!failure) {
    stream.header[0] = (uint64_t)stream.blocks;
    stream.header[1] = block_bytes(&stream, 0);
    stream.header[2] = stream.blocks > 0 ? block_bytes(&stream, stream.blocks - 1) : 0;
    failure = put(&stream, (Span){stream.header, header_bytes, start}, text);
  }
  if (!failure && fseeko(file, stream.end, SEEK_SET) != 0) failure = errno;
  free(stream.header);
  free(text);
  return failure;
}

void vtk_print_root(FILE *file, const char *type) {
  fprintf(file,
          "<?xml version=\"1.0\"?>\n<VTKFile type=\"%s\" version=\"1.0\" byte_order=\"%s\" "
          "header_type=\"UInt64\" compressor=\"" VTK_COMPRESSOR "\">\n",
          type, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "LittleEndian" : "BigEndian");
}

Status vtk_close(AtomicFile *atomic, FILE *file, int failure, Error *err) {
  if (failure == ENOMEM) return atomic_file_close(atomic, file, error_memory(err, "the VTK file"), err);
  return atomic_file_close(atomic, file, failure ? write_error(atomic->path, failure, err) : STATUS_OK, err);
}
