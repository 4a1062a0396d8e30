/* Orders the passes over a scan, and refuses to guess what the user has not said. */
#include "geometry/scan/load.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/scan/calibration.h"
#include "geometry/scan/core.h"
#include "geometry/scan/filters.h"
#include "geometry/scan/grid.h"
#include "geometry/scan/histogram.h"
#include "geometry/scan/labels.h"
#include "geometry/scan/segment.h"
#include "geometry/scan/slices.h"

typedef struct {
  const ScanOptions *options;
  Scan *scan;
  Messages *messages;
  Pass pass;
  int64_t binned[3];
  const char *subject; /* what messages call the part that is read */
  bool has_rule;
  ValuesSeen seen;
} Load;

ScanOptions scan_defaults(void) {
  return (ScanOptions){.crop = BOX_WHOLE, .bin = 1};
}

static Status check_options(const ScanOptions *options, Error *err) {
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
    return error_set(err, STATUS_INPUT, "--threshold takes a finite number, or otsu");
  if (options->threshold_step != 0 && options->threshold_mode == THRESHOLD_NONE)
    return error_set(err, STATUS_INPUT, "--threshold-step needs a grey scan and --threshold VALUE or otsu");
  if (options->bin < 1) return error_set(err, STATUS_INPUT, "--bin must be at least 1");
  const Core *core = &options->core;
  if (options->core_mode == CORE_GIVEN && !(core->radius > 0 && isfinite(core->x + core->y + core->radius)))
    return error_set(err, STATUS_INPUT, "--core takes auto, or X,Y,R in voxels with R greater than zero");
  return STATUS_OK;
}

/* Of the crop, within the core if there is one. */
static Status measure(const Load *load, Error *err) {
  const Ellipse core = core_on_grid(load->scan, load->scan->core, load->pass.size);
  return histogram_measure(&load->pass, load->scan->has_core ? &core : NULL, &load->scan->histogram, err);
}

/* `scale` is what else is wrong, or NULL: the user learns of both at once. */
static Status refuse_without_rule(const Load *load, const Error *scale, Error *err) {
  const Histogram *histogram = &load->scan->histogram;
  TRY(measure(load, err));
  return error_set(err, STATUS_INPUT, "which voxels are pore is not stated, and %s holds %s; give %s%s%s",
                   load->subject, histogram_text(histogram).text,
                   histogram_is_labels(histogram) ? "--pore with the value or values of the pore space"
                                                  : "--threshold VALUE or --threshold otsu (pore is <= it)",
                   scale ? ". Also, " : "", scale ? scale->message : "");
}

/* Replaces the scan's mask with one on its final grid, with no core applied. So too the stepped masks, once
 * their step is known. */
static Status read_mask(Load *load, PoreRule rule, Error *err) {
  Scan *scan = load->scan;
  const int count = scan->threshold_step > 0 ? RULE_LIMIT : 1;
  Mask **places[RULE_LIMIT] = {&scan->medium.pore, &scan->stepped[0].pore, &scan->stepped[1].pore},
       *masks[RULE_LIMIT];
  PoreRule rules[RULE_LIMIT] = {rule, rule, rule};
  rules[1].threshold -= scan->threshold_step;
  rules[2].threshold += scan->threshold_step;
  for (int i = 0; i < count; i++) {
    mask_destroy(*places[i]);
    TRY(mask_create_share(load->binned, load->options->comm, places[i], err));
    masks[i] = *places[i];
  }
  const Pass pass =
      pass_plan(load->pass.volume, scan->crop, load->pass.size[2] / load->binned[2], load->options->comm);
  TRY(segment_slices(&pass, count, rules, masks, &load->seen, err));
  for (int i = 0; i < count; i++) {
    if (load->options->median) TRY(filter_median(places[i], err));
    if (memcmp(load->binned, scan->size, sizeof scan->size) != 0)
      TRY(filter_resample(places[i], scan->size, err));
  }
  return STATUS_OK;
}

static PoreRule user_rule(const Load *load) {
  const ScanOptions *options = load->options;
  return (PoreRule){options->label_count, options->labels, load->scan->threshold, options->invert};
}

static bool needs_histogram(const ScanOptions *options) {
  return options->threshold_mode == THRESHOLD_OTSU || options->threshold_step == THRESHOLD_STEP_AUTO;
}

static double choose_step(const Load *load) {
  if (load->options->threshold_step != THRESHOLD_STEP_AUTO) return load->options->threshold_step;
  const double step = load->scan->histogram.contrast / 20;
  return scalar_is_float(load->pass.type) && step > 0 ? step : fmax(round(step), 1);
}

static Status set_core(Load *load, Core core, Error *err) {
  Scan *scan = load->scan;
  const Ellipse ellipse = core_on_grid(scan, core, scan->size);
  scan->has_core = true;
  scan->core = core;
  scan->inside = 0;
  for (int64_t y = 0; y < scan->size[1]; y++) {
    const Range span = ellipse_span(&ellipse, y, scan->size[0]);
    scan->inside += range_length(span) * scan->size[2];
  }
  if (scan->inside > 0) return STATUS_OK;
  return error_set(err, STATUS_INPUT,
                   "--core %g,%g,%g holds no voxel of %s, which spans x = %" PRId64 ":%" PRId64
                   " and y = %" PRId64 ":%" PRId64 "; give X,Y,R in the file's voxels",
                   core.x, core.y, core.radius, load->subject, scan->crop.begin[0], scan->crop.end[0],
                   scan->crop.begin[1], scan->crop.end[1]);
}

/* Leaves the user's mask in the scan if the rule is known beforehand, and otherwise none. */
static Status fit_core(Load *load, Error *err) {
  Scan *scan = load->scan;
  const bool settled = load->has_rule && !needs_histogram(load->options);
  PoreRule rule = user_rule(load);
  if (settled) {
    scan->threshold_step = choose_step(load);
  } else { /* scanners pad the corners beyond their round field of view, which would mislead Otsu */
    const double x = (double)load->pass.size[0] / 2, y = (double)load->pass.size[1] / 2;
    const double radius = 0.95 * fmin(x, y);
    TRY(histogram_measure(&load->pass, &(Ellipse){x, y, radius, radius}, &scan->histogram, err));
    rule = (PoreRule){.threshold = scan->histogram.otsu_middle};
  }
  TRY(read_mask(load, rule, err));
  bool found = false;
  Core circle;
  TRY(core_fit(scan->medium.pore, &found, &circle, err));
  if (!settled) medium_release(&scan->medium);
  if (found) return set_core(load, core_from_grid(scan, circle, scan->size), err);
  return error_set(
      err, STATUS_INPUT,
      "--core auto finds no round plug along z in %s; look at the slices from permea inspect --out, "
      "and give --core X,Y,R in voxels",
      load->subject);
}

static Status take_otsu(Load *load, Error *err) {
  const Histogram *histogram = &load->scan->histogram;
  if (histogram->exact && histogram->entries < 2)
    return error_set(err, STATUS_INPUT, "--threshold otsu needs two values to separate, but %s holds %s%s",
                     load->subject, histogram->entries ? "only " : "", histogram_text(histogram).text);
  /* Means fall between the stored values, so for them the middle of the gap is the fair threshold. */
  load->scan->threshold = load->options->bin > 1 ? histogram->otsu_middle : histogram->otsu;
  return STATUS_OK;
}

static Status check_labels(const Load *load, Error *err) {
  const ScanOptions *options = load->options;
  Histogram histogram;
  for (int i = 0; i < options->label_count; i++) {
    if (load->seen.labels >> i & 1) continue;
    TRY(histogram_measure(&load->pass, NULL, &histogram, err));
    if (histogram.exact && histogram.entries < 2) return STATUS_OK;
    return error_set(err, STATUS_INPUT, "--pore %.10g does not occur in %s, which holds %s; give %s",
                     options->labels[i], load->subject, histogram_text(&histogram).text,
                     histogram_is_labels(&histogram) ? "values from these" : "--threshold for a grey scan");
  }
  if (load->seen.low >= load->seen.high) return STATUS_OK;
  return labels_check(&load->pass, options, load->subject, load->messages, err);
}

static Status warn_of_bypass(const Load *load, Error *err) {
  const Scan *scan = load->scan;
  bool found = false;
  Core core;
  TRY(core_find_bypass(scan->medium.pore, &found, &core, err));
  if (!found) return STATUS_OK;
  core = core_from_grid(scan, core, scan->size);
  messages_add(load->messages, MESSAGE_BYPASS, core.x, core.y, core.radius);
  return STATUS_OK;
}

static Status segment(Load *load, Error *err) {
  Scan *scan = load->scan;
  if (load->options->threshold_mode == THRESHOLD_OTSU) TRY(take_otsu(load, err));
  scan->threshold_step = choose_step(load);
  if (!scan->medium.pore) TRY(read_mask(load, user_rule(load), err));
  if (load->options->label_count > 0) TRY(check_labels(load, err));
  if (scan->has_threshold && mask_whole_count(scan->medium.pore) == mask_whole_voxels(scan->medium.pore))
    messages_add(load->messages, MESSAGE_NO_SOLID, scan->threshold);
  if (load->seen.nans > 0) messages_add(load->messages, MESSAGE_NOT_NUMBERS, load->seen.nans);
  if (!scan->has_core) return warn_of_bypass(load, err);
  const Ellipse core = core_on_grid(scan, scan->core, scan->size);
  core_apply(scan->medium.pore, core);
  for (int side = 0; side < 2 && scan->stepped[side].pore; side++) core_apply(scan->stepped[side].pore, core);
  return STATUS_OK;
}

static Status load_volume(Load *load, const Volume *volume, Error *err) {
  const ScanOptions *options = load->options;
  Scan *scan = load->scan;
  scan->file = *volume_info(volume);
  TRY(grid_crop(options, scan, load->binned, load->messages, err));
  load->pass = pass_plan(volume, scan->crop, 1, options->comm);
  load->subject = memcmp(load->pass.size, scan->file.size, sizeof scan->size) != 0 ? "the crop" : "the image";
  Error scale;
  const bool scaled = grid_scale(options, scan, load->binned, load->messages, &scale) == STATUS_OK;
  for (int axis = 0; axis < 3; axis++)
    scan->medium.corner_m[axis] = (double)scan->crop.begin[axis] * scan->edges_m[axis];
  scan->stepped[0] = scan->stepped[1] = scan->medium;
  scan->inside = scan->size[0] * scan->size[1] * scan->size[2];
  if (options->core_mode == CORE_GIVEN) TRY(set_core(load, options->core, err));
  if (!options->inspect && !load->has_rule) return refuse_without_rule(load, scaled ? NULL : &scale, err);
  if (!options->inspect && !scaled) return error_set(err, STATUS_INPUT, "%s", scale.message);
  if (!scaled) messages_add(load->messages, MESSAGE_NO_VOXEL_SIZE, scale.message);
  TRY(calibration_check(&load->pass, options, load->messages, err));
  if (options->core_mode == CORE_AUTO) TRY(fit_core(load, err));
  if (options->inspect || needs_histogram(options)) TRY(measure(load, err));
  if (load->has_rule) TRY(segment(load, err));
  return options->inspect ? slices_gather(&load->pass, scan->slices, err) : STATUS_OK;
}

Status scan_load(const char *path, const ScanOptions *options, Scan *scan, Messages *messages, Error *err) {
  *scan = (Scan){.has_threshold = options->threshold_mode != THRESHOLD_NONE, .threshold = options->threshold};
  TRY(check_options(options, err));
  Volume *volume = NULL;
  TRY(options->array ? volume_wrap(options->array, &volume, err)
                     : volume_open(path, &options->raw, &volume, messages, err));
  Load load = {.options = options,
               .scan = scan,
               .messages = messages,
               .has_rule = scan->has_threshold || options->label_count > 0};
  const Status status = load_volume(&load, volume, err);
  volume_close(volume);
  if (status != STATUS_OK) scan_release(scan);
  return status;
}

void scan_release(Scan *scan) {
  medium_release(&scan->medium);
  for (int side = 0; side < 2; side++) medium_release(&scan->stepped[side]);
  for (int axis = 0; axis < 3; axis++) free(scan->slices[axis].values);
  *scan = (Scan){0};
}
