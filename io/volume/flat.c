#include "io/volume/flat.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

/* Deflate cannot shrink data by more than this factor. */
enum { DEFLATE_RATIO_LIMIT = 1032 };

static int64_t bytes_per_file(const Volume *volume) {
  const int64_t *size = volume->info.size;
  return size[0] * size[1] * (size[2] / volume->file_count) * (int64_t)scalar_bytes(volume->info.type);
}

static Status check_length(const Volume *volume, const char *path, const char *authority, Error *err) {
  struct stat entry;
  if (stat(path, &entry) != 0) return read_error(path, errno, err);
  if (!S_ISREG(entry.st_mode)) return error_set(err, STATUS_INPUT, "%s is not a regular file", path);
  const FlatLayout *flat = &volume->flat;
  const int64_t *size = volume->info.size, needed = bytes_per_file(volume);
  const int64_t held = entry.st_size > flat->offset ? entry.st_size - flat->offset : 0;
  const bool too_short = flat->compressed ? held < needed / DEFLATE_RATIO_LIMIT : held < needed;
  if (!too_short && (flat->compressed || flat->at_end || held - needed <= flat->spare_bytes))
    return STATUS_OK;
  return error_set(err, STATUS_INPUT,
                   "%s holds %" PRId64 " bytes of %s, but by %s it should hold %" PRId64 " (%" PRId64
                   " x %" PRId64 " x %" PRId64 " of %s); %s",
                   path, held, flat->compressed ? "compressed samples" : "samples", authority, needed,
                   size[0], size[1], size[2] / volume->file_count, SCALAR_NAMES[volume->info.type],
                   too_short ? "the file is truncated, or the shape or type is wrong"
                             : "the shape or type is wrong, or the file has a header of its own");
}

Status flat_prepare(Volume *volume, const char *format, const char *authority, Error *err) {
  VolumeInfo *info = &volume->info;
  TRY(volume_check_size(volume, authority, err));
  for (int64_t i = 0; i < volume->file_count; i++)
    TRY(check_length(volume, volume->files[i], authority, err));
  volume->reader = READ_FLAT;
  info->sequential = volume->flat.compressed && volume->file_count == 1;
  snprintf(info->stored, sizeof info->stored, "%s", SCALAR_NAMES[info->type]);
  snprintf(info->format, sizeof info->format, "%s%s", format,
           volume->flat.run_bytes    ? ", run-length"
           : volume->flat.compressed ? ", Deflate"
                                     : "");
  return STATUS_OK;
}

void flat_reader_release(FlatReader *reader) {
  if (reader->file) fclose(reader->file);
  if (reader->inflating && !reader->has_runs) inflateEnd(&reader->stream);
  reader->file = NULL;
  reader->inflating = false;
}

static Status reopen(FlatReader *reader, const Volume *volume, int64_t index, Error *err) {
  const FlatLayout *flat = &volume->flat;
  flat_reader_release(reader);
  reader->file_index = index;
  reader->file = fopen(volume->files[index], "rb");
  if (!reader->file || fseeko(reader->file, flat->at_end ? -bytes_per_file(volume) : flat->offset,
                              flat->at_end ? SEEK_END : SEEK_SET) != 0)
    return read_error(volume->files[index], errno, err);
  reader->start = flat->compressed ? flat->skip : ftello(reader->file);
  if (!flat->compressed) return STATUS_OK;
  reader->stream = (z_stream){0};
  reader->inflated = 0;
  reader->has_runs = flat->run_bytes > 0;
  reader->runs = (RunLength){.unread = flat->run_bytes};
  reader->inflating =
      reader->has_runs || inflateInit2(&reader->stream, MAX_WBITS + 32) == Z_OK; /* 32: gzip or zlib */
  return reader->inflating ? STATUS_OK : error_memory(err, "decompression");
}

static Status truncated(const char *path, Error *err) {
  return error_set(err, STATUS_INPUT,
                   "%s ends before its last sample; the file is truncated, or its stated "
                   "shape or type is wrong",
                   path);
}

static Status expand_some(FlatReader *reader, const char *path, uint8_t *bytes, int64_t count, Error *err) {
  const int64_t got = run_length_read(&reader->runs, reader->file, bytes, count);
  if (got < 0) return ferror(reader->file) ? read_error(path, errno, err) : truncated(path, err);
  reader->inflated += got;
  reader->ended = run_length_ended(&reader->runs);
  return STATUS_OK;
}

/* One call of inflate, for at most `count` bytes. A gzip file may be several streams in a row. */
static Status inflate_some(FlatReader *reader, const char *path, uint8_t *bytes, int64_t count, Error *err) {
  if (reader->has_runs) return expand_some(reader, path, bytes, count, err);
  z_stream *stream = &reader->stream;
  if (stream->avail_in == 0) {
    stream->next_in = reader->input;
    stream->avail_in = (uInt)fread(reader->input, 1, sizeof reader->input, reader->file);
    if (ferror(reader->file)) return read_error(path, errno, err);
  }
  const uInt room = (uInt)(count < INT32_MAX ? count : INT32_MAX);
  stream->next_out = bytes;
  stream->avail_out = room;
  const int result = inflate(stream, Z_NO_FLUSH);
  reader->inflated += room - stream->avail_out;
  reader->ended = result == Z_STREAM_END;
  if (result == Z_OK || (reader->ended && inflateReset(stream) == Z_OK)) return STATUS_OK;
  if (result == Z_BUF_ERROR) return truncated(path, err);
  if (result == Z_MEM_ERROR) return error_memory(err, "decompression");
  return error_set(err, STATUS_INPUT, "the compressed samples of %s are damaged, or not gzip or zlib (%s)",
                   path, stream->msg ? stream->msg : "bad stream");
}

/* Decompresses up to `position`, into `bytes` or, if that is NULL, into nothing. */
static Status inflate_to(FlatReader *reader, const char *path, int64_t position, uint8_t *bytes, Error *err) {
  enum { SCRAP = 1 << 15 };
  uint8_t scrap[SCRAP];
  for (const int64_t first = reader->inflated; reader->inflated < position;) {
    const int64_t left = position - reader->inflated;
    TRY(inflate_some(reader, path, bytes ? bytes + (reader->inflated - first) : scrap,
                     bytes || left < SCRAP ? left : SCRAP, err));
  }
  return STATUS_OK;
}

/* Reaches the stream's checksum, which must follow the last sample. */
static Status inflate_finish(FlatReader *reader, const char *path, int64_t end, Error *err) {
  TRY(inflate_to(reader, path, end, NULL, err));
  for (uint8_t extra = 0; !reader->ended && reader->inflated == end;)
    TRY(inflate_some(reader, path, &extra, 1, err));
  if (reader->inflated == end) return STATUS_OK;
  return error_set(err, STATUS_INPUT,
                   "%s holds more samples than its header says; the shape or type is wrong", path);
}

static Status read_span(FlatReader *reader, const char *path, int64_t position, uint8_t *bytes, int64_t count,
                        Error *err) {
  if (reader->inflating) {
    TRY(inflate_to(reader, path, position, NULL, err));
    return inflate_to(reader, path, position + count, bytes, err);
  }
  for (int64_t done = 0; done < count;) {
    const ssize_t got = pread(fileno(reader->file), bytes + done, (size_t)(count - done), position + done);
    if (got == 0) return truncated(path, err);
    if (got < 0 && errno != EINTR) return read_error(path, errno, err);
    if (got > 0) done += got;
  }
  return STATUS_OK;
}

/* Clears the unused high bits of each sample, or fills them with its sign. */
static void keep_low_bits(ScalarType type, int bits, void *samples, int64_t count) {
  const uint32_t mask = (1U << bits) - 1, sign = scalar_lowest(type) < 0 ? 1U << (bits - 1) : 0;
  const size_t bytes = scalar_bytes(type);
  uint8_t *one = samples;
  uint16_t *two = samples;
  uint32_t *four = samples;
  for (int64_t i = 0; bytes == 1 && i < count; i++) one[i] = (uint8_t)(((one[i] & mask) ^ sign) - sign);
  for (int64_t i = 0; bytes == 2 && i < count; i++) two[i] = (uint16_t)(((two[i] & mask) ^ sign) - sign);
  for (int64_t i = 0; bytes == 4 && i < count; i++) four[i] = ((four[i] & mask) ^ sign) - sign;
}

static Status read_slice(FlatReader *reader, const Volume *volume, const Box *box, int64_t z,
                         uint8_t *samples, Error *err) {
  const int64_t *size = volume->info.size, bytes = (int64_t)scalar_bytes(volume->info.type);
  const int64_t index = volume->file_count > 1 ? z : 0, slice = z - index;
  const int64_t width = box->end[0] - box->begin[0], height = box->end[1] - box->begin[1];
  const int64_t first = (volume->starts ? volume->starts[z] : slice * size[1] * size[0] * bytes) +
                        (box->begin[1] * size[0] + box->begin[0]) * bytes;
  const char *path = volume->files[index];
  if (!reader->file || reader->file_index != index ||
      (reader->inflating && reader->inflated > reader->start + first))
    TRY(reopen(reader, volume, index, err));
  const int64_t rows = width == size[0] ? height : 1; /* whole rows are read at once */
  for (int64_t y = 0; y < height; y += rows)
    TRY(read_span(reader, path, reader->start + first + y * size[0] * bytes, samples + y * width * bytes,
                  rows * width * bytes, err));
  if (reader->inflating && slice + 1 == size[2] / volume->file_count)
    TRY(inflate_finish(reader, path, reader->start + bytes_per_file(volume), err));
  if (volume->flat.endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ENDIAN_LITTLE : ENDIAN_BIG))
    scalars_swap(volume->info.type, samples, width * height);
  if (volume->flat.bits) keep_low_bits(volume->info.type, volume->flat.bits, samples, width * height);
  return STATUS_OK;
}

Status flat_read(FlatReader *reader, const Volume *volume, const Box *box, int64_t z, void *samples,
                 Error *err) {
  const Status status = read_slice(reader, volume, box, z, samples, err);
  if (status != STATUS_OK) flat_reader_release(reader);
  return status;
}
