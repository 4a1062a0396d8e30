#include "geometry/scan/walls.h"

#include <string.h>

#include "base/order.h"
#include "geometry/levels.h"
#include "geometry/region/core.h"
#include "geometry/scan/clean.h"
#include "geometry/scan/filters.h"
#include "geometry/scan/phases.h"
#include "geometry/scan/tiles.h"
#include "kernels/pieces.h"

/* A threshold further than this share of the contrast from the middle is not on the ramp between the phases.
 */
#define RAMP_REACH 0.3

/* Beyond so many voxels a side, the windows keep clear of the corners, which scanners pad. */
enum { SMALL_SIDE = 120 };

Status scan_measure_phases(const GreySource *source, const ScanOptions *options, Scan *scan, Error *err) {
  const int64_t *size = source->size;
  Box region = {{0, 0, 0}, {size[0], size[1], size[2]}};
  const double x = (double)size[0] / 2, y = (double)size[1] / 2;
  if (scan->cut.has_core) region = ellipse_box(core_on_grid(&scan->cut, size), size);
  else if (size[0] > SMALL_SIDE && size[1] > SMALL_SIDE)
    region = ellipse_box((Ellipse){x, y, 0.95 * x, 0.95 * y}, size);
  for (int axis = 0; axis < 2; axis++)
    if (region.end[axis] <= region.begin[axis]) region.begin[axis] = 0, region.end[axis] = size[axis];
  Windows windows;
  Status status = comm_agree(source->comm, greys_read_windows(source, region, &windows, err), err);
  if (status == STATUS_OK) status = phases_measure(&windows, options->invert, &scan->phases, err);
  windows_release(&windows);
  return status;
}

double scan_threshold_share(const Scan *scan) {
  return (scan->threshold - phases_middle(&scan->phases)) / (scan->phases.solid - scan->phases.pore);
}

static bool has_ramps(const Scan *scan) {
  return scan->phases.kind == PHASES_BLURRED && fabs(scan_threshold_share(scan)) <= RAMP_REACH;
}

/* The voxels by which a flat wall moves, for each share of the contrast in the threshold. */
static double ramp_width(const Phases *phases) {
  return sqrt(2 * M_PI * (phases->blur * phases->blur + 1.0 / 12));
}

/* Its edge passes the threshold where only a share of 1 / (2 x brightness) is left of its own contrast. A
 * logistic curve stands in for the ramp. */
static double mineral_shift(const Scan *scan) {
  const Phases *phases = &scan->phases;
  const double share = scan->shading.mineral_share,
               brightness = (scan->shading.mineral_value - phases->pore) / (phases->solid - phases->pore);
  return share > 0 && brightness > 1 ? share * ramp_width(phases) / 4.3 * log(2 * brightness - 1) : 0;
}

static Imaging imaging_of(const Phases *phases) {
  return (Imaging){phases->blur, phases->grain};
}

/* What the threshold adds to each level, for not lying half-way. */
static double level_offset(const Scan *scan) {
  return clean_slope(imaging_of(&scan->phases)) * ramp_width(&scan->phases) * scan_threshold_share(scan);
}

static Status clean_greys(const GreySource *source, Scan *scan, ByteVolume *levels, Error *err) {
  const Phases *phases = &scan->phases;
  ByteVolume greys;
  Status status = byte_volume_create(levels->size, levels->wraps, source->comm, &greys, err);
  if (status == STATUS_OK)
    status = greys_read_scaled(source, phases->pore, phases->solid, &greys, &scan->nans, err);
  if (status == STATUS_OK)
    status = tiles_clean_greys(&greys, imaging_of(phases), -level_offset(scan), levels, err);
  byte_volume_release(&greys);
  return status;
}

static Status match_porosity(double porosity, Scan *scan, ByteVolume *levels, Error *err) {
  const int64_t *size = levels->size;
  Mask *inside = NULL;
  TRY(mask_create((int64_t[]){size[0], size[1], 1}, &inside, err));
  mask_invert(inside);
  if (scan->cut.has_core) core_apply(inside, core_on_grid(&scan->cut, size));
  const double shift = levels_match(levels, inside, porosity * (double)(mask_count(inside) * size[2]));
  mask_destroy(inside);
  scan->threshold -= shift / clean_slope(imaging_of(&scan->phases)) / ramp_width(&scan->phases) *
                     (scan->phases.solid - scan->phases.pore);
  return STATUS_OK;
}

static void apply_core(const Scan *scan) {
  Mask *pore = scan->medium.pore;
  if (scan->cut.has_core) core_apply(pore, core_on_grid(&scan->cut, pore->size));
}

static Status levels_from_greys(const GreySource *source, const ScanOptions *options, Scan *scan,
                                ByteVolume *levels, Error *err) {
  Mask **pore = &scan->medium.pore;
  TRY(clean_greys(source, scan, levels, err));
  const bool is_free = !*pore;
  if (is_free) {
    if (options->porosity > 0) TRY(match_porosity(options->porosity, scan, levels, err));
    TRY(mask_create_share(levels->size, source->comm, pore, err));
    levels_sign(levels, *pore);
    if (options->median) TRY(filter_median(pore, err));
  }
  if (!is_free || options->median) levels_hold(levels, *pore, false);
  apply_core(scan);
  if (scan->cut.has_core) levels_hold(levels, *pore, true);
  return STATUS_OK;
}

/* The mask on the final grid, which differs if the voxels are resampled or refined. */
static Status take_levels(const ScanOptions *options, Scan *scan, ByteVolume *levels, Error *err) {
  Medium *medium = &scan->medium;
  const int refine = options->shaped_refine;
  const int64_t size[3] = {scan->size[0] * refine, scan->size[1] * refine, scan->size[2] * refine};
  const bool is_same = memcmp(size, levels->size, sizeof size) == 0;
  medium->voxel_m /= refine;
  TRY(levels_take(levels, size, BLOCK_SIDE, &medium->shape, err));
  medium->shape.levels->offset = scan->has_grey_walls ? level_offset(scan) : 0;
  if (is_same) return STATUS_OK;
  mask_destroy(medium->pore);
  TRY(mask_create_share(size, options->comm, &medium->pore, err));
  return levels_fill_mask(&medium->shape, medium->pore, err);
}

/* For walls on the voxel faces. */
static Status resample_mask(Scan *scan, const int64_t size[3], Error *err) {
  if (memcmp(size, scan->size, sizeof scan->size) != 0)
    TRY(filter_resample(&scan->medium.pore, scan->size, err));
  apply_core(scan);
  return STATUS_OK;
}

Status scan_place_walls(const GreySource *source, const ScanOptions *options, Scan *scan, Error *err) {
  const bool is_shaped = options->shaped_refine > 0;
  if (!is_shaped && scan->medium.pore) return resample_mask(scan, source->size, err);
  scan->has_grey_walls = !scan->medium.pore || has_ramps(scan);
  ByteVolume levels;
  Status status = byte_volume_create(source->size, options->wraps, source->comm, &levels, err);
  if (status == STATUS_OK && scan->has_grey_walls) {
    status = levels_from_greys(source, options, scan, &levels, err);
  } else if (status == STATUS_OK) {
    apply_core(scan);
    status = tiles_clean_mask(scan->medium.pore, &levels, err);
  }
  if (status == STATUS_OK)
    status = is_shaped ? take_levels(options, scan, &levels, err) : resample_mask(scan, source->size, err);
  if (scan->phases.kind == PHASES_BLURRED)
    scan->wall_shift = ramp_width(&scan->phases) * clamp(scan_threshold_share(scan), -0.5, 0.5);
  if (scan->phases.kind == PHASES_BLURRED) scan->mineral_shift = mineral_shift(scan);
  byte_volume_release(&levels);
  return status;
}
