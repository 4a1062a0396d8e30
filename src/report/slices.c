/* Slices of the segmentation, the speed and the pressure. */
#include "src/report/picture.h"

#include <stdlib.h>
#include "src/report/sections.h"

enum { SOLID_COLOUR = 0xcfcfcf, FLOWING_COLOUR = 0x1f5f99, IDLE_COLOUR = 0xe69f00, BLANK_COLOUR = 0xffffff };

typedef enum { LAYER_KIND, LAYER_SPEED, LAYER_PRESSURE } Layer;

typedef struct {
  const CutPlane *cut;
  Layer layer;
  Palette palette;
  Scale scale;
} Painting;

static double value_of(const Pixel *pixel, Layer layer) {
  return layer == LAYER_SPEED ? pixel->speed_m_s : pixel->pressure_pa;
}

static unsigned paint(const void *context, int column, int row) {
  const Painting *painting = context;
  const Pixel *pixel = &painting->cut->pixels[row * painting->cut->width + column];
  if (pixel->kind == VOXEL_SOLID) return SOLID_COLOUR;
  if (painting->layer == LAYER_KIND) return pixel->kind == VOXEL_IDLE ? IDLE_COLOUR : FLOWING_COLOUR;
  if (pixel->kind == VOXEL_IDLE) return BLANK_COLOUR;
  const Scale *scale = &painting->scale;
  return palette_colour(
      painting->palette,
      (scale_place(scale, value_of(pixel, painting->layer)) - scale->first) / (scale->last - scale->first));
}

/* Speeds in a rock span decades, and only a logarithmic scale shows more than its few fast throats. */
static Axis colour_axis(const CutPlane *cut, Layer layer) {
  DataRange extent = DATA_RANGE_EMPTY;
  double sum = 0, count = 0;
  for (const Pixel *pixel = cut->pixels; pixel < cut->pixels + (ptrdiff_t)cut->width * cut->height; pixel++) {
    if (pixel->kind != VOXEL_FLOWING) continue;
    data_range_add(&extent, value_of(pixel, layer));
    sum += value_of(pixel, layer), count++;
  }
  if (layer == LAYER_PRESSURE)
    return (Axis){"Pressure", "Pa", .prefixed = true, .first = isfinite(extent.least) ? extent.least : 0,
                  .last = extent.most > extent.least ? extent.most : fmax(extent.most, 0) + 1};
  const double peak = extent.most > 0 ? extent.most : 1;
  const bool log = peak > 6 * sum / count;
  return (Axis){"Speed", "m/s", .prefixed = true, .log = log, .first = log ? peak / 1000 : 0, .last = peak};
}

/* In the frame of the input, as in ParaView. Rows count downwards, as in an image viewer. */
static Axis place_axis(const Snapshot *snapshot, int axis, bool downwards) {
  const double low = snapshot->corner_m[axis], high = low + (double)snapshot->size[axis] * snapshot->voxel_m;
  Axis place = {axis_name(axis), "m", .prefixed = true, .first = downwards ? high : low,
                .last = downwards ? low : high};
  for (int d = 0; d < 3; d++)
    place.unit_for =
        fmax(place.unit_for, fabs(snapshot->corner_m[d] + (double)snapshot->size[d] * snapshot->voxel_m));
  return place;
}

static double aspect_of(const Snapshot *snapshot, const CutPlane *cut) {
  return (double)snapshot->size[cut->row_axis] / (double)snapshot->size[cut->column_axis];
}

static bool is_long(const Snapshot *snapshot, const CutPlane *cut) {
  return aspect_of(snapshot, cut) < (snapshot->depth == DEPTH_NONE ? 0.4 : 0.7);
}

static Text plane_words(const Snapshot *snapshot, const CutPlane *cut) {
  const double place_m =
      snapshot->corner_m[cut->normal_axis] + ((double)cut->plane + 0.5) * snapshot->voxel_m;
  return format_text("%s = %s", axis_name(cut->normal_axis), QUANTITY(place_m, "m"));
}

static void print_slice(Html *html, const Snapshot *snapshot, const CutPlane *cut, Layer layer,
                        const char *title) {
  Chart chart = {title, place_axis(snapshot, cut->column_axis, false),
                 place_axis(snapshot, cut->row_axis, true), .wide = is_long(snapshot, cut),
                 .aspect = aspect_of(snapshot, cut)};
  Painting painting = {cut, layer, .palette = layer == LAYER_SPEED ? PALETTE_SPEED : PALETTE_PRESSURE};
  if (layer != LAYER_KIND) {
    chart.bar_axis = colour_axis(cut, layer);
    painting.scale = scale_fit(&chart.bar_axis, DATA_RANGE_EMPTY);
  }
  char *picture = picture_address(cut->width, cut->height, paint, &painting),
       *bar = layer == LAYER_KIND ? NULL : picture_bar(painting.palette);
  chart.picture = picture;
  chart.bar = bar;
  html->failed |= !picture || (layer != LAYER_KIND && !bar);
  chart_print(html, &chart);
  free(picture);
  free(bar);
}

static Text caveats(const Snapshot *snapshot) {
  const CutPlane *cut = &snapshot->along;
  const double aspect = aspect_of(snapshot, cut);
  return format_text(
      "%s%s", cut->stride > 1 ? FORMAT(" One voxel in %d is drawn each way.", (int)cut->stride) : "",
      fmax(aspect, 1 / aspect) > CHART_ASPECT_LIMIT ? " The two axes have different scales." : "");
}

static void print_segmentation(Html *html, const Snapshot *snapshot) {
  const char *axis = axis_name(snapshot->axis);
  html_figure_begin(html);
  print_slice(html, snapshot, &snapshot->along, LAYER_KIND,
              snapshot->depth == DEPTH_NONE
                  ? FORMAT("Segmentation at %s", plane_words(snapshot, &snapshot->along).text)
                  : "Segmentation");
  if (snapshot->depth == DEPTH_NONE && !is_long(snapshot, &snapshot->along))
    print_slice(html, snapshot, &snapshot->across, LAYER_KIND,
                FORMAT("Across the flow, at %s", plane_words(snapshot, &snapshot->across).text));
  if (snapshot->knows_paths)
    html_figure_end(html,
                    "The voxels as they were solved: <i class=\"key\" style=\"background:#%06x\"></i>solid, "
                    "<i class=\"key\" style=\"background:#%06x\"></i>pores that carry flow along %s, and "
                    "<i class=\"key\" style=\"background:#%06x\"></i>pores that are cut off from it.%s",
                    SOLID_COLOUR, FLOWING_COLOUR, axis, IDLE_COLOUR, caveats(snapshot).text);
  else
    html_figure_end(html, "The voxels as they were solved: solid is grey and pores are blue.%s",
                    caveats(snapshot).text);
}

static void print_flow(Html *html, const Snapshot *snapshot, const json_t *flow) {
  html_figure_begin(html);
  print_slice(html, snapshot, &snapshot->along, LAYER_SPEED, "Speed");
  print_slice(html, snapshot, &snapshot->along, LAYER_PRESSURE, "Pressure");
  html_figure_end(html,
                  "%sFlow along %s, from left to right, at %s: a superficial velocity of %s under a drop of "
                  "%s%s. Solid is grey, and pores with no flow are white.",
                  is_answer(flow) ? "" : "Not converged. ", axis_name(snapshot->axis),
                  plane_words(snapshot, &snapshot->along).text,
                  QUANTITY(number_at(flow, KEY(velocity_m_s)), "m/s"),
                  QUANTITY(number_at(flow, KEY(pressure_drop_pa)), "Pa"),
                  json_is_false(member_at(flow, KEY(steady))) ? ", as a mean over time" : "");
}

void section_slices(Html *html, const Report *report) {
  bool first = true;
  for (int i = 0; i < 3; i++) {
    const Snapshot *snapshot = &report->plot_data->snapshots[i];
    if (!snapshot->planes) continue;
    const json_t *flow = is_sweep(report) ? json_array_get(member_at(report->result, KEY(points)),
                                                           (size_t)report->plot_data->points[i] - 1)
                                          : axis_result(report->result, i);
    if (first) html_print(html, "<h2>Slices</h2>\n");
    if (first || !snapshot->has_flow) print_segmentation(html, snapshot);
    if (snapshot->has_flow) print_flow(html, snapshot, flow);
    first = false;
  }
}
