#include "src/output/slice_pictures.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/order.h"
#include "geometry/region/core.h"
#include "geometry/scan/filters.h"
#include "geometry/scan/slices.h"
#include "io/atomic_file.h"
#include "io/png_write.h"

/* A picture's longer side is enlarged to at least the first, and reduced to at most the second. */
enum { PICTURE_LEAST = 600, PICTURE_MOST = 4096 };

typedef struct {
  const Scan *scan;
  int axis;
  int64_t length[3]; /* of the crop, in the file's voxels */
  int64_t pixels[3]; /* the same lengths in the picture; across its plane, in voxels */
  Ellipse core;      /* in pixels */
  double black, white;
} Picture;

/* The value below which `share` of the samples lie, so that a few extreme ones do not dim the rest. */
static double quantile(const Histogram *histogram, double share) {
  double below = 0;
  for (int i = 0; i < histogram->entries; i++) {
    below += (double)histogram->counts[i];
    if (below > share * (double)histogram->total)
      return histogram->values[i] + (share > 0.5) * histogram->bin_width;
  }
  return histogram->max;
}

static Picture plan_picture(const Scan *scan, int axis) {
  Picture picture = {.scan = scan, .axis = axis};
  const double *edges = scan->edges_m, smallest = fmin(edges[0], fmin(edges[1], edges[2]));
  double extent[3];
  for (int d = 0; d < 3; d++) {
    picture.length[d] = scan->cut.box.end[d] - scan->cut.box.begin[d];
    extent[d] = (double)picture.length[d] * (smallest > 0 ? edges[d] / smallest : 1);
  }
  const double longer = fmax(extent[COLUMN_AXIS[axis]], extent[ROW_AXIS[axis]]);
  const double zoom = fmin(ceil(PICTURE_LEAST / longer), PICTURE_MOST / longer);
  for (int d = 0; d < 3; d++)
    picture.pixels[d] = d == axis ? picture.length[d] : (int64_t)fmax(round(extent[d] * zoom), 1);
  if (scan->cut.has_core) picture.core = core_on_grid(&scan->cut, picture.pixels);
  picture.black = quantile(&scan->histogram, 0.001);
  picture.white = quantile(&scan->histogram, 0.999);
  if (picture.white <= picture.black)
    picture.black = scan->histogram.min, picture.white = scan->histogram.max;
  return picture;
}

static bool in_core(const Picture *picture, int64_t x, int64_t y) {
  const Ellipse *core = &picture->core;
  return hypot(((double)x + 0.5 - core->x) / core->radius_x, ((double)y + 0.5 - core->y) / core->radius_y) <=
         1;
}

static bool on_outline(const Picture *picture, const int64_t pixel[3]) {
  const int64_t x = pixel[0], y = pixel[1], dx = picture->axis == 0 ? 0 : 1, dy = picture->axis == 1 ? 0 : 1;
  return in_core(picture, x - dx, y) != in_core(picture, x + dx, y) ||
         in_core(picture, x, y - dy) != in_core(picture, x, y + dy);
}

static void paint(const Picture *picture, const int64_t pixel[3], uint8_t rgb[3]) {
  static const double BLUE[3] = {30, 130, 255}, ORANGE[3] = {255, 140, 0};
  const Scan *scan = picture->scan;
  const Slice *slice = &scan->slices[picture->axis];
  int64_t stored[3], voxel[3];
  for (int d = 0; d < 3; d++) {
    stored[d] = resample_index(pixel[d], picture->pixels[d], picture->length[d]);
    voxel[d] = resample_index(pixel[d], picture->pixels[d], scan->size[d]);
  }
  const bool pore = scan->medium.pore && mask_get(scan->medium.pore, voxel[0], voxel[1], voxel[2]);
  const int64_t at = stored[ROW_AXIS[picture->axis]] * slice->width + stored[COLUMN_AXIS[picture->axis]];
  const double shade =
      slice->values ? (slice->values[at] - picture->black) / (picture->white - picture->black) : !pore;
  const double grey = 255 * clamp(shade, 0, 1);
  const bool outline = scan->cut.has_core && on_outline(picture, pixel);
  for (int c = 0; c < 3; c++) rgb[c] = (uint8_t)(outline ? ORANGE[c] : pore ? (grey + BLUE[c]) / 2 : grey);
}

static Status write_slice(const Scan *scan, int axis, const char *path, Error *err) {
  const Picture picture = plan_picture(scan, axis);
  const int64_t width = picture.pixels[COLUMN_AXIS[axis]], height = picture.pixels[ROW_AXIS[axis]];
  uint8_t *rgb = malloc((size_t)(3 * width * height));
  if (!rgb) return error_memory(err, "a picture");
#pragma omp parallel for
  for (int64_t i = 0; i < width * height; i++) {
    int64_t pixel[3] = {0, 0, 0};
    pixel[axis] = picture.length[axis] / 2;
    pixel[COLUMN_AXIS[axis]] = i % width;
    pixel[ROW_AXIS[axis]] = i / width;
    paint(&picture, pixel, rgb + 3 * i);
  }
  const Status status = png_write_rgb(path, (int)width, (int)height, rgb, err);
  free(rgb);
  return status;
}

Status slice_pictures_write(const Scan *scan, Mask *pore, const char *folder, Error *err) {
  Scan shown = *scan;
  shown.medium.pore = pore;
  if (pore) memcpy(shown.size, pore->size, sizeof shown.size);
  if (!scan->slices[0].values) memcpy(shown.cut.box.end, shown.size, sizeof shown.size);
  for (int axis = 0; axis < 3; axis++) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/slice_%c.png", folder, "xyz"[axis]) >= PATH_MAX)
      return write_error(folder, ENAMETOOLONG, err);
    TRY(write_slice(&shown, axis, path, err));
  }
  return STATUS_OK;
}
