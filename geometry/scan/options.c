#include "geometry/scan/options.h"

#include <math.h>

ScanOptions scan_defaults(void) {
  return (ScanOptions){.threshold = NAN, .crop = BOX_WHOLE, .bin = 1};
}

Status scan_check_options(const ScanOptions *options, Error *err) {
  if (options->voxel_count != 0 && options->voxel_count != 1 && options->voxel_count != 3)
    return error_set(err, STATUS_INPUT, "--voxel-size takes one length, or three for x,y,z");
  for (int i = 0; i < options->voxel_count; i++)
    if (!(options->voxel_m[i] > 0 && isfinite(options->voxel_m[i])))
      return error_set(err, STATUS_INPUT, "--voxel-size must be greater than zero");
  if (options->label_count < 0 || options->label_count > LABEL_LIMIT)
    return error_set(err, STATUS_INPUT, "--pore takes at most %d values; use --threshold", LABEL_LIMIT);
  for (int i = 0; i < options->label_count; i++)
    if (!isfinite(options->labels[i])) return error_set(err, STATUS_INPUT, "--pore takes finite numbers");
  if (options->label_count > 0 && options->threshold_mode != THRESHOLD_NONE)
    return error_set(err, STATUS_INPUT, "give --pore or --threshold, not both");
  if (options->threshold_mode == THRESHOLD_VALUE && !isfinite(options->threshold))
    return error_set(err, STATUS_INPUT, "--threshold takes a finite number, auto or otsu");
  if (options->threshold_step != 0 && options->label_count > 0)
    return error_set(
        err, STATUS_INPUT,
        "--threshold-step needs a grey scan; give --threshold VALUE or nothing in place of --pore");
  const bool has_level =
      options->threshold_mode == THRESHOLD_VALUE || options->threshold_mode == THRESHOLD_OTSU;
  if (options->porosity > 0 && (has_level || options->label_count > 0))
    return error_set(err, STATUS_INPUT, "--match-porosity sets the threshold of a grey scan; leave out %s",
                     has_level ? "--threshold" : "it or --pore");
  if (options->bin < 1) return error_set(err, STATUS_INPUT, "--bin must be at least 1");
  const Core *core = &options->core.core;
  if (options->core.mode == CORE_GIVEN && !(core->radius > 0 && isfinite(core->x + core->y + core->radius)))
    return error_set(err, STATUS_INPUT,
                     "--core takes auto, none, or X,Y,R in voxels with R greater than zero");
  return STATUS_OK;
}
