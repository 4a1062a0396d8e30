#include "geometry/scan/bounds.h"

#include "base/clones.h"
#include "base/order.h"

/* What is left of a sketch's range holds the brighter rim of a plug. */
enum { GREY_CONTRAST = 16, CHUNK = 1024 };

/* In steps of noise. Thin solid shows less, and noise alone would then mark the air. */
#define LEAST_CONTRAST 5.5

typedef struct {
  Pass pass;
  const ScanOptions *options;
  float middle, width; /* of the ramp from pore to solid; a width of 0 is a step */
  Sketch *sketch;
} Tracing;

CLONED static void trace_greys(const float *restrict values, int64_t count, float middle, float gain,
                               uint8_t *restrict out) {
  for (int64_t i = 0; i < count; i++) {
    const float level = (values[i] - middle) * gain + (GREY_CONTRAST + 1) / 2.0F,
                lowered = level < SKETCH_SOLID ? level : SKETCH_SOLID;
    out[i] = (uint8_t)(lowered > 0 ? lowered : 0);
  }
}

CLONED static void trace_steps(const Tracing *t, const float *restrict values, int64_t count,
                               uint8_t *restrict out) {
  const ScanOptions *options = t->options;
  const float threshold = options->label_count > 0 ? -INFINITY : t->middle;
  const uint8_t invert = options->invert;
  for (int64_t i = 0; i < count; i++) out[i] = values[i] <= threshold;
  for (int n = 0; n < options->label_count; n++) {
    const float label = (float)options->labels[n];
    for (int64_t i = 0; i < count; i++) out[i] |= values[i] == label;
  }
  for (int64_t i = 0; i < count; i++) out[i] = out[i] != invert ? 0 : SKETCH_SOLID;
}

static bool wants_slice(const void *context, int64_t z) {
  const Tracing *t = context;
  return sketch_wants(t->sketch, t->pass.own.begin + z);
}

static void trace_slice(void *context, int thread, int64_t z, const void *slice) {
  const Tracing *t = context;
  uint8_t *out = sketch_slice(t->sketch, thread);
  for (int64_t first = 0, total = t->pass.size[0] * t->pass.size[1]; first < total; first += CHUNK) {
    float values[CHUNK];
    const int64_t count = clamp_whole(total - first, 0, CHUNK);
    scalars_to_float(t->pass.type, (const char *)slice + (size_t)first * scalar_bytes(t->pass.type), count,
                     values);
    if (t->width != 0) trace_greys(values, count, t->middle, GREY_CONTRAST / t->width, out + first);
    else trace_steps(t, values, count, out + first);
  }
  sketch_add(t->sketch, thread, t->pass.own.begin + z);
}

static Status draw(const void *context, Sketch *sketch, Error *err) {
  Tracing t = *(const Tracing *)context;
  t.sketch = sketch, t.pass.wants = wants_slice;
  if (t.width != 0) sketch->contrast = GREY_CONTRAST;
  TRY(pass_run(&t.pass, trace_slice, &t, err));
  return sketch_finish(sketch, t.pass.comm, t.pass.own, err);
}

Status scan_find_region(const Volume *volume, const ScanOptions *options, const Scan *scan,
                        const Survey *survey, Region *region, Error *err) {
  Tracing t = {pass_plan(volume, NULL, scan->cut.frame, 1, options->comm), options, (float)options->threshold,
               .width = 0};
  const double sign = survey->area.sign,
               width = fmax(survey->solid - survey->pore,
                            survey->has_few_values ? 0 : LEAST_CONTRAST * survey->quiet),
               middle = survey->pore + width / 2;
  /* A threshold that is not near the middle may part other phases than the survey's. */
  const bool is_apart =
      options->threshold_mode == THRESHOLD_VALUE && !(fabs(sign * options->threshold - middle) < 0.4 * width);
  if (options->label_count == 0 && !is_apart &&
      !(survey->has_few_values && options->threshold_mode == THRESHOLD_VALUE) && width > 0)
    t.middle = (float)(sign * middle), t.width = (float)(sign * width);
  RegionSearch search = {.blur = t.width != 0, .draw = draw, .context = &t};
  for (int axis = 0; axis < 3; axis++) {
    search.size[axis] = t.pass.size[axis];
    search.aspect[axis] = scan->edges_m[0] > 0 ? scan->edges_m[axis] / scan->edges_m[0] : 1;
  }
  return region_find(&search, region, err);
}
