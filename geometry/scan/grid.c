#include "geometry/scan/grid.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/order.h"
#include "base/units.h"

/* Lengths this close are the same: files and users round them. */
static bool same_length(double a, double b) {
  return fabs(a - b) <= 1e-3 * fmax(a, b);
}

static bool is_cubic(const double edges[3]) {
  return same_length(edges[0], edges[1]) && same_length(edges[0], edges[2]);
}

typedef struct {
  char text[160];
} EdgesText;

static EdgesText edges_text(const double edges_m[3]) {
  EdgesText result;
  snprintf(result.text, sizeof result.text,
           is_cubic(edges_m) ? "%s"
           : edges_m[2] > 0  ? "%s x %s x %s"
                             : "%s x %s",
           quantity_text(edges_m[0], DIMENSION_LENGTH).text, quantity_text(edges_m[1], DIMENSION_LENGTH).text,
           quantity_text(edges_m[2], DIMENSION_LENGTH).text);
  return result;
}

Status grid_crop(const ScanOptions *options, Scan *scan, int64_t binned[3], Messages *messages, Error *err) {
  TRY(box_resolve(options->crop, scan->file.size, &scan->cut.box, err));
  int64_t spare[3];
  for (int axis = 0; axis < 3; axis++) {
    const int64_t length = scan->cut.box.end[axis] - scan->cut.box.begin[axis];
    const int64_t bin = axis == 2 && length == 1 ? 1 : options->bin; /* one slice is binned in its plane */
    if (bin > length)
      return error_set(err, STATUS_INPUT, "--bin %d is more than the %" PRId64 " voxels along %c",
                       options->bin, length, "xyz"[axis]);
    binned[axis] = length / bin;
    spare[axis] = length % bin;
    scan->cut.box.end[axis] -= spare[axis];
  }
  scan->cut = cut_whole(scan->cut.box, 1);
  if (spare[0] || spare[1] || spare[2])
    messages_add(messages, MESSAGE_BIN_REMAINDER, options->bin, spare[0], spare[1], spare[2]);
  return STATUS_OK;
}

static void take_option(const ScanOptions *options, Scan *scan, Messages *messages) {
  const VolumeInfo *file = &scan->file;
  const double *bare = file->bare_spacing, *edges = scan->edges_m;
  bool agree = true, same_shape = true;
  for (int axis = 0; axis < 3; axis++) {
    scan->edges_m[axis] = options->voxel_m[options->voxel_count == 3 ? axis : 0];
    if (axis == 2 && file->size[2] == 1) break;
    agree &= file->voxel_m[axis] == 0 || same_length(file->voxel_m[axis], edges[axis]);
    same_shape &=
        !(bare[0] > 0 && bare[axis] > 0) || same_length(bare[axis] / bare[0], edges[axis] / edges[0]);
  }
  if (!agree)
    messages_add(messages, MESSAGE_VOXEL_SIZE_OVERRIDDEN, edges_text(edges).text, file->voxel_origin,
                 edges_text(file->voxel_m).text);
  if (!same_shape)
    messages_add(messages, MESSAGE_VOXEL_SHAPE_OVERRIDDEN, edges_text(edges).text, file->voxel_remark);
}

static Status take_metadata(Scan *scan, Error *err) {
  const VolumeInfo *file = &scan->file;
  if (file->voxel_m[0] == 0)
    return error_set(
        err, STATUS_INPUT,
        "the image states no voxel size%s%s%s; give it with its unit, such as --voxel-size 5.3um",
        file->voxel_remark[0] ? " (" : "", file->voxel_remark, file->voxel_remark[0] ? ")" : "");
  if (file->voxel_m[2] == 0 && file->size[2] > 1)
    return error_set(
        err, STATUS_INPUT,
        "the file's %s gives pixels of %s but no distance between slices; give --voxel-size, as one "
        "length for cubic voxels or as three for x,y,z",
        file->voxel_origin, edges_text(file->voxel_m).text);
  memcpy(scan->edges_m, file->voxel_m, sizeof scan->edges_m);
  return STATUS_OK;
}

static Status resample_grid(Scan *scan, double edge_m, Messages *messages, Error *err) {
  int64_t size[3];
  for (int axis = 0; axis < 3; axis++) {
    const double length = round((double)scan->size[axis] * scan->edges_m[axis] / edge_m);
    if (!(length <= SIDE_LIMIT))
      return error_set(err, STATUS_INPUT,
                       "--resample would give %.3g voxels along %c; check the voxel size, %s", length,
                       "xyz"[axis], edges_text(scan->edges_m).text);
    size[axis] = (int64_t)length;
  }
  memcpy(scan->size, size, sizeof size);
  messages_add(messages, MESSAGE_RESAMPLED, edges_text(scan->edges_m).text);
  return STATUS_OK;
}

Status grid_scale(const ScanOptions *options, Scan *scan, const int64_t binned[3], Messages *messages,
                  Error *err) {
  double *edges = scan->edges_m;
  memcpy(scan->size, binned, sizeof scan->size);
  if (options->voxel_count > 0) take_option(options, scan, messages);
  else TRY(take_metadata(scan, err));
  const char *origin = options->voxel_count > 0 ? "--voxel-size" : scan->file.voxel_origin;
  snprintf(scan->voxel_origin, sizeof scan->voxel_origin, "%s", origin);
  /* One slice has no spacing of its own. */
  if (scan->cut.box.end[2] - scan->cut.box.begin[2] == 1 && !same_length(edges[0], edges[2]))
    edges[2] = fmin(edges[0], edges[1]);
  const bool cubic = is_cubic(edges);
  if (cubic) edges[0] = edges[1] = edges[2]; /* ImageJ keeps more digits of the spacing than of the pixel */
  const double edge_m = fmin(edges[0], fmin(edges[1], edges[2]));
  if (!cubic && !options->resample)
    return error_set(
        err, STATUS_INPUT,
        "the voxels are %s (from %s), not cubes; add --resample to make cubes of the smallest edge",
        edges_text(edges).text, origin);
  if (!cubic) TRY(resample_grid(scan, edge_m, messages, err));
  scan->cut.aspect = edges[1] / edges[0];
  scan->medium.voxel_m = edge_m * options->bin;
  char bins[32] = "";
  if (options->bin > 1) snprintf(bins, sizeof bins, ", binned by %d", options->bin);
  snprintf(scan->voxel_origin, sizeof scan->voxel_origin, "%s%s%s", origin, bins, cubic ? "" : ", resampled");
  return STATUS_OK;
}

void grid_narrow(Scan *scan, int bin, int64_t binned[3]) {
  const double *edges = scan->edges_m, edge_m = fmin(edges[0], fmin(edges[1], edges[2]));
  for (int axis = 0; axis < 3; axis++) {
    binned[axis] = clamp_whole((scan->cut.box.end[axis] - scan->cut.box.begin[axis]) / bin, 1, SIDE_LIMIT);
    scan->size[axis] =
        edge_m > 0 ? (int64_t)round((double)binned[axis] * edges[axis] / edge_m) : binned[axis];
    scan->medium.corner_m[axis] = (double)scan->cut.box.begin[axis] * edges[axis];
  }
  scan->inside = scan->size[0] * scan->size[1] * scan->size[2];
}
