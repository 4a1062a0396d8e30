/* Curves that any flow has: profiles along the axis, convergence and travel times. */
#include "src/page/sections.h"

/* Of a sweep's points, at most so many are named in a legend. */
enum { LEGEND_LIMIT = 12 };

/* One of the page's flows: an axis, or a point of a sweep. */
typedef struct {
  const json_t *result; /* NULL if there is none */
  Words label, task;
  unsigned colour;
} Run;

static size_t run_count(const Page *page) {
  return is_sweep(page) ? json_array_size(member_at(page->result, KEY(points))) : 3;
}

static Run run_at(const Page *page, size_t index) {
  if (!is_sweep(page)) {
    const char *axis = axis_name((int)index);
    return (Run){axis_result(page->result, (int)index), words_format("Along %s", axis),
                 words_format("flow along %s", axis), axis_colour((int)index)};
  }
  const json_t *points = member_at(page->result, KEY(points)), *point = json_array_get(points, index);
  const size_t count = json_array_size(points);
  const bool named = count <= LEGEND_LIMIT || index == 0 || index + 1 == count;
  return (Run){
      point,
      named ? words_format("%s m/s", words_number(number_at(point, KEY(velocity_m_s)), 3).text) : (Words){""},
      words_format("point %zu of %zu", index + 1, count), point_colour(points, index)};
}

static double plane_place_m(const Glimpse *glimpse, int64_t plane) {
  return ((double)(plane - glimpse->run_in) + 0.5) * glimpse->voxel_m;
}

static void add_porosity(Chart *chart, const Glimpse *glimpse, double area_m2, const char *label,
                         unsigned colour) {
  const double percent = 100 * glimpse->voxel_m * glimpse->voxel_m / area_m2;
  for (int connected = 0; connected <= glimpse->knows_paths; connected++) {
    chart_series(chart, connected ? "" : label, connected ? STYLE_DOTTED : STYLE_LINE, colour);
    for (int64_t i = glimpse->run_in; i < glimpse->size[glimpse->axis] - glimpse->run_out; i++)
      chart_add(chart,
                (Mark){plane_place_m(glimpse, i),
                       percent * (connected ? glimpse->planes[i].nodes : glimpse->planes[i].pores), 0});
  }
}

static void add_axes(Chart *porosity, Chart *pressure, const Page *page) {
  FOR_AXES(axis, area, page->result, KEY(area_m2)) {
    const Glimpse *glimpse = &page->exhibits->glimpses[axis];
    const Run run = run_at(page, (size_t)axis);
    if (!glimpse->planes) continue;
    add_porosity(porosity, glimpse, json_number_value(area), run.label.text, run.colour);
    if (!glimpse->has_flow) continue;
    chart_series(pressure, run.label.text, STYLE_LINE, run.colour);
    for (int64_t i = 0; i < glimpse->size[axis]; i++)
      chart_add(pressure, (Mark){plane_place_m(glimpse, i),
                                 glimpse->planes[i].pressure_pa / glimpse->planes[i].nodes, 0});
  }
}

/* Each point's pressure is divided by its drop, so that all share one chart. */
static void add_points(Chart *porosity, Chart *pressure, const Page *page) {
  const json_t *result = page->result, *value = NULL;
  const double first_m = number_at(result, KEY(pressure_profile.first_m)),
               spacing_m = number_at(result, KEY(pressure_profile.spacing_m));
  if (page->exhibits->glimpses[0].planes)
    add_porosity(porosity, &page->exhibits->glimpses[0], number_at(result, KEY(area_m2)), "", BLUE);
  for (size_t i = 0; i < run_count(page); i++) {
    const Run run = run_at(page, i);
    if (!text_is(run.result, KEY(stop_reason), "converged")) continue;
    chart_series(pressure, run.label.text, STYLE_LINE, run.colour);
    FOR_ITEMS(value, member_at(run.result, KEY(pressure_profile_pa)))
    chart_add(pressure, (Mark){first_m + (double)value_index * spacing_m,
                               number_of(value) / number_at(run.result, KEY(pressure_drop_pa)), 0});
  }
  pressure->y = (Axis){"Pressure / drop", .unit = NULL};
  if (!pressure->series || text_is(result, KEY(ends), "periodic")) return;
  chart_upright(pressure, "Sample’s faces", 0);
  chart_upright(pressure, "", number_at(result, KEY(length_m)));
}

void section_profiles(Html *html, const Page *page) {
  const Axis distance = {"Distance from the inlet face", "m", .prefixed = true, .from_zero = true};
  Chart porosity = {"Porosity", distance, {"Porosity", "%", .from_zero = true}, .wide = false},
        pressure = {
            "Pressure", distance, {"Pressure", "Pa", .prefixed = true, .from_zero = true}, .wide = false};
  (is_sweep(page) ? add_points : add_axes)(&porosity, &pressure, page);
  if (!porosity.series) return;
  const bool flows = pressure.series;
  html_print(html, "<h2>Along the axis</h2>\n");
  html_figure_begin(html);
  chart_print(html, &porosity);
  if (flows) chart_print(html, &pressure);
  html_figure_end(html, "The porosity of each plane across the flow (dotted: its connected part)%s",
                  flows ? ", and the mean pressure in the connected pores. A step in the pressure marks a "
                          "bottleneck, which weighs on the result."
                        : ".");
}

/* A point's attempts follow one another, as its steps count them. */
static void add_history(Chart *chart, const Page *page, const Run *run) {
  const History *history = &page->exhibits->history;
  const Trace *trace = history_find(history, run->task.text, NULL);
  if (!trace || !run->result ||
      isnan(number_at(run->result, is_sweep(page) ? KEY(relative_error) : KEY(iteration_error))))
    return;
  chart_series(chart, run->label.text, is_sweep(page) ? STYLE_LINE : STYLE_JOINED, run->colour);
  for (double before = 0; trace;
       trace = is_sweep(page) ? history_find(history, run->task.text, trace) : NULL) {
    for (int i = 0; i < trace->count; i++)
      chart_add(chart, (Mark){before + trace->steps[i], trace->errors[i], 0});
    chart_add(chart, (Mark){NAN, NAN, 0});
    before += trace->steps[trace->count - 1];
  }
}

void section_convergence(Html *html, const Page *page) {
  Chart chart = {"Estimated error",
                 {"Step", .log = is_sweep(page), .from_zero = true},
                 {"Relative error", .log = true, .from_zero = true},
                 .wide = true};
  for (size_t i = 0; i < run_count(page); i++) {
    const Run run = run_at(page, i);
    add_history(&chart, page, &run);
  }
  if (!chart.series) return;
  if (member_at(page->result, KEY(tolerance)))
    chart_level(&chart, "Tolerance", number_at(page->result, KEY(tolerance)));
  html_print(html, "<h2>Convergence</h2>\n");
  html_figure_begin(html);
  chart_print(html, &chart);
  html_figure_end(html,
                  "The solver’s estimate of how far %s still was from its converged value on this grid. The "
                  "first steps give none.%s",
                  is_sweep(page) ? "each point" : "k",
                  is_sweep(page) ? " Unsteady points have a wider tolerance." : "");
}

void section_travel_times(Html *html, const Page *page) {
  Chart chart = {"Breakthrough",
                 {"Travel time over pore volume / flow rate", .log = true},
                 {"Share of the lines that arrive", "%", .last = 100},
                 .wide = true};
  const json_t *time = NULL;
  for (size_t i = 0; i < run_count(page); i++) {
    const Run run = run_at(page, i);
    const json_t *times = member_at(run.result, KEY(streamlines.travel_time_s)),
                 *percentiles = member_at(times, KEY(percentiles));
    if (isnan(number_at(times, KEY(median)))) continue;
    if (!chart.series) {
      html_print(html, "<h2>Streamlines</h2>\n");
      HTML_TABLE(html, "Flow", "Lines", "Arrive", "Tortuosity", "Travel time: 10 %", "Median", "90 %",
                 "Pore volume / flow");
    }
    HTML_ROW(html,
             is_sweep(page) ? QUANTITY(number_at(run.result, KEY(velocity_m_s)), "m/s") : run.label.text,
             COUNT(number_at(run.result, KEY(streamlines.count))),
             PERCENT(number_at(run.result, KEY(streamlines.arrived_share)), 3),
             NUMBER(number_at(run.result, KEY(streamlines.tortuosity))), DURATION(number_at(times, KEY(p10))),
             DURATION(number_at(times, KEY(median))), DURATION(number_at(times, KEY(p90))),
             DURATION(number_at(times, KEY(pore_volume))));
    chart_series(&chart, run.label.text, STYLE_LINE, run.colour);
    FOR_ITEMS(time, percentiles) /* without the slowest line, which may be slower by any factor */
    if (time_index + 1 < json_array_size(percentiles))
      chart_add(&chart, (Mark){json_number_value(time) / number_at(times, KEY(pore_volume)),
                               100 * (double)time_index / ((double)json_array_size(percentiles) - 1), 0});
  }
  if (!chart.series) return;
  html_table_end(html);
  html_figure_begin(html);
  chart_print(html, &chart);
  html_figure_end(
      html,
      "Times from inlet to outlet, without diffusion. Each line carries the same share of the flow. The "
      "hydraulic tortuosity is their mean length over the sample’s.");
}
