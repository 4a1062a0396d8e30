/* Slices of the segmentation, the speed and the pressure. */
#include "src/page/picture.h"

#include <stdlib.h>
#include "src/page/sections.h"

enum { SOLID_COLOUR = 0xcfcfcf, FLOWING_COLOUR = 0x1f5f99, IDLE_COLOUR = 0xe69f00, BLANK_COLOUR = 0xffffff };

typedef enum { LAYER_KIND, LAYER_SPEED, LAYER_PRESSURE } Layer;

typedef struct {
  const Cut *cut;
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
static Axis colour_axis(const Cut *cut, Layer layer) {
  Extent extent = EXTENT_EMPTY;
  double sum = 0, count = 0;
  for (const Pixel *pixel = cut->pixels; pixel < cut->pixels + (ptrdiff_t)cut->width * cut->height; pixel++) {
    if (pixel->kind != VOXEL_FLOWING) continue;
    extent_add(&extent, value_of(pixel, layer));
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
static Axis place_axis(const Glimpse *glimpse, int axis, bool downwards) {
  const double low = glimpse->corner_m[axis], high = low + (double)glimpse->size[axis] * glimpse->voxel_m;
  Axis place = {axis_name(axis), "m", .prefixed = true, .first = downwards ? high : low,
                .last = downwards ? low : high};
  for (int d = 0; d < 3; d++)
    place.unit_for =
        fmax(place.unit_for, fabs(glimpse->corner_m[d] + (double)glimpse->size[d] * glimpse->voxel_m));
  return place;
}

static double aspect_of(const Glimpse *glimpse, const Cut *cut) {
  return (double)glimpse->size[cut->row_axis] / (double)glimpse->size[cut->column_axis];
}

static bool is_long(const Glimpse *glimpse, const Cut *cut) {
  return aspect_of(glimpse, cut) < (glimpse->depth == DEPTH_NONE ? 0.4 : 0.7);
}

static Words plane_words(const Glimpse *glimpse, const Cut *cut) {
  const double place_m = glimpse->corner_m[cut->normal_axis] + ((double)cut->plane + 0.5) * glimpse->voxel_m;
  return words_format("%s = %s", axis_name(cut->normal_axis), QUANTITY(place_m, "m"));
}

static void print_slice(Html *html, const Glimpse *glimpse, const Cut *cut, Layer layer, const char *title) {
  Chart chart = {title, place_axis(glimpse, cut->column_axis, false),
                 place_axis(glimpse, cut->row_axis, true), .wide = is_long(glimpse, cut),
                 .aspect = aspect_of(glimpse, cut)};
  Painting painting = {cut, layer, .palette = layer == LAYER_SPEED ? PALETTE_SPEED : PALETTE_PRESSURE};
  if (layer != LAYER_KIND) {
    chart.bar_axis = colour_axis(cut, layer);
    painting.scale = scale_fit(&chart.bar_axis, EXTENT_EMPTY);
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

static Words caveats(const Glimpse *glimpse) {
  const Cut *cut = &glimpse->along;
  const double aspect = aspect_of(glimpse, cut);
  return words_format(
      "%s%s", cut->stride > 1 ? FORMAT(" One voxel in %d is drawn each way.", (int)cut->stride) : "",
      fmax(aspect, 1 / aspect) > CHART_ASPECT_LIMIT ? " The two axes have different scales." : "");
}

static void print_segmentation(Html *html, const Glimpse *glimpse) {
  const char *axis = axis_name(glimpse->axis);
  html_figure_begin(html);
  print_slice(html, glimpse, &glimpse->along, LAYER_KIND,
              glimpse->depth == DEPTH_NONE
                  ? FORMAT("Segmentation at %s", plane_words(glimpse, &glimpse->along).text)
                  : "Segmentation");
  if (glimpse->depth == DEPTH_NONE && !is_long(glimpse, &glimpse->along))
    print_slice(html, glimpse, &glimpse->across, LAYER_KIND,
                FORMAT("Across the flow, at %s", plane_words(glimpse, &glimpse->across).text));
  if (glimpse->knows_paths)
    html_figure_end(html,
                    "The voxels as they were solved: <i class=\"key\" style=\"background:#%06x\"></i>solid, "
                    "<i class=\"key\" style=\"background:#%06x\"></i>pores that carry flow along %s, and "
                    "<i class=\"key\" style=\"background:#%06x\"></i>pores that are cut off from it.%s",
                    SOLID_COLOUR, FLOWING_COLOUR, axis, IDLE_COLOUR, caveats(glimpse).text);
  else
    html_figure_end(html, "The voxels as they were solved: solid is grey and pores are blue.%s",
                    caveats(glimpse).text);
}

static void print_flow(Html *html, const Glimpse *glimpse, const json_t *flow) {
  html_figure_begin(html);
  print_slice(html, glimpse, &glimpse->along, LAYER_SPEED, "Speed");
  print_slice(html, glimpse, &glimpse->along, LAYER_PRESSURE, "Pressure");
  html_figure_end(html,
                  "%sFlow along %s, from left to right, at %s: a superficial velocity of %s under a drop of "
                  "%s%s. Solid is grey, and pores with no flow are white.",
                  is_answer(flow) ? "" : "Not converged. ", axis_name(glimpse->axis),
                  plane_words(glimpse, &glimpse->along).text,
                  QUANTITY(number_at(flow, KEY(velocity_m_s)), "m/s"),
                  QUANTITY(number_at(flow, KEY(pressure_drop_pa)), "Pa"),
                  json_is_false(member_at(flow, KEY(steady))) ? ", as a mean over time" : "");
}

void section_slices(Html *html, const Page *page) {
  bool first = true;
  for (int i = 0; i < 3; i++) {
    const Glimpse *glimpse = &page->exhibits->glimpses[i];
    if (!glimpse->planes) continue;
    const json_t *flow = is_sweep(page) ? json_array_get(member_at(page->result, KEY(points)),
                                                         (size_t)page->exhibits->points[i] - 1)
                                        : axis_result(page->result, i);
    if (first) html_print(html, "<h2>Slices</h2>\n");
    if (first || !glimpse->has_flow) print_segmentation(html, glimpse);
    if (glimpse->has_flow) print_flow(html, glimpse, flow);
    first = false;
  }
}
