#include "src/output/sample_files.h"

#include <string.h>

#include "base/units.h"
#include "geometry/box_faces.h"
#include "io/stl_write.h"
#include "io/tiff_write.h"

static void fill_slice(const void *context, int64_t z, uint8_t *slice) {
  const Mask *mask = context;
  const int64_t width = mask->size[0];
  memset(slice, 255, (size_t)(width * mask->size[1]));
  for (int64_t y = 0; y < mask->size[1]; y++) {
    const uint64_t *row = mask_row(mask, y, z);
    for (Range run = {0, 0}; mask_next_run(mask, row, true, &run);)
      memset(slice + y * width + run.begin, 0, (size_t)range_length(run));
  }
}

Status mask_write_tiff(const Mask *mask, double voxel_m, const char *path, Error *err) {
  return tiff_write_stack(path, mask->size, voxel_m, fill_slice, mask, err);
}

static Status write_triangles(void *writer, const Triangles *triangles, Error *err) {
  return stl_write_triangles(writer, triangles->items, triangles->count, err);
}

Status generated_write_stl(const GenerateOptions *options, const char *path, double unit_m,
                           GenerateInfo *info, Messages *messages, Error *err) {
  if (!(unit_m > 0))
    return error_set(err, STATUS_INPUT, "an STL file has no unit; give --stl-unit, such as mm");
  char comment[STL_COMMENT_BYTES];
  snprintf(comment, sizeof comment, "permea sample; unit %s", quantity_text(unit_m, DIMENSION_LENGTH).text);
  StlWriter writer;
  TRY(stl_write_begin(&writer, path, comment, err));
  const Status status =
      generate_surface(options, unit_m, (TriangleSink){write_triangles, &writer}, info, messages, err);
  info->triangles = writer.count;
  return stl_write_finish(&writer, status, err);
}

Status scan_write_tiff(const Medium *fine, ScannerOptions options, uint64_t seed, const char *path,
                       Error *err) {
  bool wraps[3];
  for (int axis = 0; axis < 3; axis++) TRY(box_faces_match(fine->pore, axis, &wraps[axis], err));
  Scanner *scanner = NULL;
  TRY(scanner_create(fine->pore, wraps, options, seed, &scanner, err));
  const Status status = tiff_write_stack(path, scanner_size(scanner), fine->voxel_m * options.coarsen,
                                         scanner_fill_slice, scanner, err);
  scanner_destroy(scanner);
  return status;
}
