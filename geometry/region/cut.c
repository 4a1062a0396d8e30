#include "geometry/region/cut.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/order.h"

typedef struct {
  char text[200];
} CutText;

/* The options that give it. */
static CutText cut_text(const Cut *cut) {
  CutText result;
  const int64_t *begin = cut->box.begin, *end = cut->box.end;
  const int used = snprintf(result.text, sizeof result.text,
                            "--crop %" PRId64 ":%" PRId64 ",%" PRId64 ":%" PRId64 ",%" PRId64 ":%" PRId64,
                            begin[0], end[0], begin[1], end[1], begin[2], end[2]);
  if (cut->has_core)
    snprintf(result.text + used, sizeof result.text - (size_t)used, " --core %g,%g,%g", cut->core.x,
             cut->core.y, cut->core.radius);
  return result;
}

/* Keeps the whole groups from `low` to `high`. False if there are none. */
static bool narrow(Cut *cut, int axis, double low, double high, int bin) {
  const int64_t origin = cut->frame.begin[axis], length = cut->frame.end[axis] - origin,
                group = length > 1 ? bin : 1;
  cut->box.begin[axis] =
      origin + group * (int64_t)ceil(clamp(low - (double)origin, 0, (double)length) / (double)group);
  cut->box.end[axis] =
      origin + group * (int64_t)floor(clamp(high - (double)origin, 0, (double)length) / (double)group);
  return cut->box.begin[axis] < cut->box.end[axis];
}

/* To so many of its radii, and `spare` voxels more. */
static bool narrow_about_core(Cut *cut, double radii, double spare, int bin) {
  const double x = radii * cut->core.radius + spare, y = radii * cut->core.radius / cut->aspect + spare;
  return narrow(cut, 0, cut->core.x - x, cut->core.x + x, bin) &&
         narrow(cut, 1, cut->core.y - y, cut->core.y + y, bin);
}

Status cut_to_core(Cut *cut, CoreOptions options, int bin, Error *err) {
  cut->core = options.core, cut->has_core = !options.needs_box;
  if (cut->has_core || narrow_about_core(cut, M_SQRT1_2, 0.5, bin)) return STATUS_OK;
  return error_set(err, STATUS_INPUT,
                   "--core %g,%g,%g holds no box of voxels; give X,Y,R in the file's voxels", cut->core.x,
                   cut->core.y, cut->core.radius);
}

Status cut_to_region(Cut *cut, Region region, CoreOptions options, int bin, bool forgives, Messages *messages,
                     Error *err) {
  if (region.kind == REGION_WHOLE) return STATUS_OK;
  const int64_t *origin = cut->frame.begin;
  Cut found = {cut->frame,
               cut->frame,
               region.kind == REGION_ROUND && !options.needs_box,
               core_rounded((Core){region.core.x + (double)origin[0], region.core.y + (double)origin[1],
                                   region.core.radius}),
               cut->aspect,
               true};
  bool fits = true;
  for (int axis = 0; axis < 3; axis++)
    fits &= narrow(&found, axis, (double)(origin[axis] + region.box.begin[axis]),
                   (double)(origin[axis] + region.box.end[axis]), bin);
  if (found.has_core) fits &= narrow_about_core(&found, 1, bin, bin);
  const bool is_clear = fits && region.kind != REGION_UNCLEAR;
  if (is_clear && options.mode == CORE_AUTO) {
    *cut = found;
    messages_add(
        messages, MESSAGE_SAMPLE_FOUND,
        region.kind == REGION_ROUND ? (found.has_core ? "a round plug" : "the box within a round plug")
                                    : "a block",
        !region.has_solid ? "open space"
                          : (region.has_space ? "open space and a sleeve or padding" : "a sleeve or padding"),
        cut_text(cut).text);
  } else if (options.mode == CORE_AUTO && !forgives) {
    return error_set(err, STATUS_INPUT,
                     "there is open space in the box, through which the flow would bypass a sample, but no "
                     "one plug or block "
                     "of several pores can be told from it; look at the slices from permea inspect --out, "
                     "and give the part to solve, "
                     "such as %s, or --core X,Y,R, or --core none for the whole box",
                     cut_text(&found).text);
  } else if (region.has_space) {
    messages_add(messages, MESSAGE_BYPASS, cut_text(&found).text);
  }
  return STATUS_OK;
}
