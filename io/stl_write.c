#include "io/stl_write.h"

#include <errno.h>
#include <math.h>
#include <string.h>

Status stl_write_begin(StlWriter *writer, const char *path, const char *comment, Error *err) {
  writer->count = 0;
  TRY(atomic_file_open(&writer->atomic, path, &writer->file, err));
  char header[STL_HEADER_BYTES] = {0};
  snprintf(header, STL_COMMENT_BYTES, "%s", comment);
  if (fwrite(header, sizeof header, 1, writer->file) == 1) return STATUS_OK;
  return stl_write_finish(writer, write_error(path, errno, err), err);
}

Status stl_write_triangles(StlWriter *writer, const Triangle *triangles, int64_t count, Error *err) {
  if (count > STL_TRIANGLE_LIMIT - writer->count)
    return error_set(err, STATUS_INPUT, "%s would have more than %d triangles; use fewer voxels",
                     writer->atomic.path, STL_TRIANGLE_LIMIT);
  for (int64_t i = 0; i < count; i++) {
    double normal[3];
    triangle_area_normal(&triangles[i], normal);
    const double area = sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    float unit_normal[3] = {0, 0, 0};
    for (int axis = 0; axis < 3 && area > 0; axis++) unit_normal[axis] = (float)(normal[axis] / area);
    unsigned char record[STL_RECORD_BYTES] = {0};
    memcpy(record, unit_normal, STL_NORMAL_BYTES);
    memcpy(record + STL_NORMAL_BYTES, &triangles[i], sizeof *triangles);
    if (fwrite(record, sizeof record, 1, writer->file) != 1)
      return write_error(writer->atomic.path, errno, err);
  }
  writer->count += count;
  return STATUS_OK;
}

Status stl_write_finish(StlWriter *writer, Status written, Error *err) {
  const uint32_t count = (uint32_t)writer->count;
  if (written == STATUS_OK && (fseek(writer->file, STL_COMMENT_BYTES, SEEK_SET) != 0 ||
                               fwrite(&count, sizeof count, 1, writer->file) != 1))
    written = write_error(writer->atomic.path, errno, err);
  return atomic_file_close(&writer->atomic, writer->file, written, err);
}
