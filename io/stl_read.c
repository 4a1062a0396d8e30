#include "io/stl_read.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/machine.h"
#include "io/paths.h"
#include "io/stl_ascii.h"

/* How much of a file's start tells its form, and how many stray bytes may follow a binary file's end. */
enum { SNIFFED_BYTES = 4096, TRAILING_LIMIT = 1024 };

typedef enum { FORM_BINARY, FORM_ASCII, FORM_UTF16, FORM_OTHER_TEXT } Form;

static uint64_t stated_count(const unsigned char *header) {
  uint32_t count = 0;
  memcpy(&count, header + STL_COMMENT_BYTES, sizeof count);
  return count;
}

static bool is_whole_binary(const unsigned char *bytes, size_t length) {
  return length >= STL_HEADER_BYTES && length == STL_HEADER_BYTES + STL_RECORD_BYTES * stated_count(bytes);
}

/* "solid" proves nothing, since many binary headers start with it. */
static Form sniff(const unsigned char *bytes, size_t length) {
  if (is_whole_binary(bytes, length)) return FORM_BINARY;
  char start[SNIFFED_BYTES + 1] = {0};
  bool text = true;
  for (size_t i = 0; i < length && i < SNIFFED_BYTES; i++) {
    text = text && bytes[i] >= '\t';
    start[i] = (char)(bytes[i] ? bytes[i] : ' ');
  }
  if ((strcasestr(start, "facet") && strcasestr(start, "vertex")) || strcasestr(start, "endsolid"))
    return FORM_ASCII;
  if (strcasestr(start, "s o l i d ")) return FORM_UTF16;
  if (!text) return FORM_BINARY;
  return strcasestr(start, "solid") ? FORM_ASCII : FORM_OTHER_TEXT;
}

/* Padding or a short note may follow the last triangle; anything that could be more triangles may not. */
static bool is_harmless_tail(const unsigned char *tail, size_t length) {
  bool uniform = true;
  for (size_t i = 1; i < length && uniform; i++) uniform = tail[i] == tail[0];
  return uniform ||
         (length <= TRAILING_LIMIT && length % STL_RECORD_BYTES != 0 && !is_whole_binary(tail, length));
}

/* A count that the file is too short for shows damage instead. */
static Status check_count(const unsigned char *header, size_t length, const char *name, Error *err) {
  const uint64_t stated = stated_count(header);
  if (stated <= STL_TRIANGLE_LIMIT || length < STL_HEADER_BYTES + STL_RECORD_BYTES * stated) return STATUS_OK;
  return error_set(err, STATUS_INPUT, "%s has more than %d triangles; simplify the mesh", name,
                   STL_TRIANGLE_LIMIT);
}

static Status check_binary_length(const unsigned char *bytes, size_t length, const char *name, Error *err) {
  if (length < STL_HEADER_BYTES)
    return error_set(err, STATUS_INPUT, "%s is cut short, or is not an STL file: it has only %zu bytes", name,
                     length);
  const uint64_t stated = stated_count(bytes), held = (length - STL_HEADER_BYTES) / STL_RECORD_BYTES;
  if (stated > held)
    return error_set(err, STATUS_INPUT,
                     "%s is cut short, or is not an STL file: its header states %" PRIu64
                     " triangles and it holds %" PRIu64 "; copy or export it again",
                     name, stated, held);
  TRY(check_count(bytes, length, name, err));
  const size_t used = STL_HEADER_BYTES + STL_RECORD_BYTES * stated;
  if (is_harmless_tail(bytes + used, length - used)) return STATUS_OK;
  return error_set(err, STATUS_INPUT,
                   "%s is damaged, or is not an STL file: its header states %" PRIu64
                   " triangles and it is long enough for %" PRIu64 "; export it again",
                   name, stated, held);
}

static Status parse_binary(const unsigned char *bytes, size_t length, const char *name, Triangles *out,
                           Error *err) {
  TRY(check_binary_length(bytes, length, name, err));
  const int64_t count = (int64_t)stated_count(bytes);
  if (count == 0) return STATUS_OK;
  TRY(machine_require((double)count * sizeof *out->items, "the mesh", "simplify it", err));
  *out = (Triangles){count, count, malloc((size_t)count * sizeof *out->items)};
  if (!out->items) return error_memory(err, "the triangles");
  int64_t first_bad = count;
#pragma omp parallel for reduction(min : first_bad) if (count > 10000)
  for (int64_t i = 0; i < count; i++) {
    Triangle *triangle = &out->items[i];
    memcpy(triangle, bytes + STL_HEADER_BYTES + STL_RECORD_BYTES * i + STL_NORMAL_BYTES, sizeof *triangle);
    for (int k = 0; k < 9; k++)
      if (!isfinite(triangle->corner[k / 3][k % 3]) && i < first_bad) first_bad = i;
  }
  if (first_bad == count) return STATUS_OK;
  return error_set(err, STATUS_INPUT,
                   "%s: triangle %" PRId64 " has a coordinate that is not finite; export the mesh again",
                   name, first_bad + 1);
}

static Status parse_any(const unsigned char *bytes, size_t length, const char *name, Triangles *out,
                        Error *err) {
  if (length == 0) return error_set(err, STATUS_INPUT, "%s is empty", name);
  switch (sniff(bytes, length)) {
    case FORM_BINARY:
      return parse_binary(bytes, length, name, out, err);
    case FORM_ASCII:
      return stl_ascii_parse((const char *)bytes, length, name, out, err);
    case FORM_UTF16:
      return error_set(err, STATUS_INPUT, "%s is UTF-16 text; save it as ASCII or UTF-8", name);
    default:
      return error_set(err, STATUS_INPUT, "%s is not an STL file: it is text with no 'solid' or 'facet'",
                       name);
  }
}

Status stl_parse(const void *bytes, size_t length, const char *name, Triangles *out, Error *err) {
  *out = (Triangles){0};
  const Status status = parse_any(bytes, length, name, out, err);
  if (status != STATUS_OK) {
    free(out->items);
    *out = (Triangles){0};
  }
  return status;
}

static Status parse_file(int file, const char *path, Triangles *out, Error *err) {
  struct stat facts;
  if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode))
    return error_set(err, STATUS_INPUT, "cannot read %s: it is not a regular file", path);
  const size_t length = (size_t)facts.st_size;
  if (length == 0) return stl_parse("", 0, path, out, err);
  unsigned char start[SNIFFED_BYTES]; /* a file past the limit may be too large to map */
  if (pread(file, start, sizeof start, 0) == sizeof start && sniff(start, sizeof start) == FORM_BINARY)
    TRY(check_count(start, length, path, err));
  void *bytes = mmap(NULL, length, PROT_READ, MAP_PRIVATE, file, 0);
  if (bytes == MAP_FAILED) return error_set(err, STATUS_MACHINE, "cannot read %s: %s", path, strerror(errno));
  const Status status = stl_parse(bytes, length, path, out, err);
  munmap(bytes, length);
  return status;
}

Status stl_read(const char *path, Triangles *out, Error *err) {
  *out = (Triangles){0};
  const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return read_error(path, errno, err);
  const Status status = parse_file(file, path, out, err);
  close(file);
  return status;
}
