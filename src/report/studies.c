/* Studies of the sample: its size, its threshold and its pores. */
#include "src/report/sections.h"

static const Axis PERMEABILITY = {"Permeability", "mD", .log = true, .from_zero = true};

static void add_porosities(Chart *chart, const json_t *points) {
  const json_t *point = NULL;
  FOR_ITEMS(point, points)
  if (is_answer(point))
    chart_add(chart,
              (Mark){100 * number_at(point, KEY(porosity)), number_at(point, KEY(permeability_mD)), 0});
}

void section_size_study(Html *html, const Report *report) {
  if (!any_axis_has(report->result, KEY(size_study))) return;
  Chart by_size = {"k against size",
                   {"Side of the sub-volume", "m", .prefixed = true, .from_zero = true},
                   PERMEABILITY,
                   .wide = false},
        by_porosity = {"k against porosity", {"Porosity", .unit = "%"}, PERMEABILITY, .wide = false};
  const json_t *size = NULL, *last = NULL;
  int blocked = 0;
  html_print(html, "<h2>Sample size</h2>\n");
  HTML_TABLE(html, "Flow along", "Side", "Sub-volumes", "Mean porosity", "Mean k (mD)", "Variation of k");
  FOR_AXES(axis, study, report->result, KEY(size_study)) {
    const Text label = format_text("Along %s", axis_name(axis));
    FOR_ITEMS(size, member_at(study, KEY(sizes)))
    HTML_ROW(html, axis_name(axis), QUANTITY(number_at(size, KEY(size_m)), "m"),
             COUNT(number_at(size, KEY(count))), PERCENT(number_at(size, KEY(porosity)), 4),
             NUMBER(number_at(size, KEY(permeability_mD))), PERCENT(number_at(size, KEY(variation)), 2));
    FOR_ITEMS(size, member_at(study, KEY(points))) blocked += text_is(size, KEY(stop_reason), "no_flow_path");
    chart_series(&by_size, "", STYLE_RINGS, axis_colour(axis));
    chart_items(&by_size, member_at(study, KEY(points)), KEY(size_m), KEY(permeability_mD));
    chart_series(&by_size, label.text, STYLE_JOINED, axis_colour(axis));
    chart_items(&by_size, member_at(study, KEY(sizes)), KEY(size_m), KEY(permeability_mD));
    chart_series(&by_porosity, label.text, STYLE_RINGS, axis_colour(axis));
    add_porosities(&by_porosity, member_at(study, KEY(points)));
    last = study;
  }
  html_table_end(html);
  html_figure_begin(html);
  chart_print(html, &by_size);
  chart_print(html, &by_porosity);
  html_figure_end(
      html,
      "Each ring is one of the %s sub-volumes, solved with %s sides, and the line joins the means. The "
      "largest is the whole sample.%s",
      text_at(last, KEY(mode)), text_at(last, KEY(sides)),
      blocked ? FORMAT(" With no flow path, %d have k = 0, which a logarithmic axis does not show.", blocked)
              : "");
}

void section_threshold_study(Html *html, const Report *report) {
  if (!any_axis_has(report->result, KEY(threshold_study))) return;
  Chart by_threshold = {"k against the threshold", {"Threshold", .unit = NULL}, PERMEABILITY, .wide = false},
        by_porosity = {"k against porosity", {"Porosity", .unit = "%"}, PERMEABILITY, .wide = false};
  const json_t *point = NULL;
  html_print(html, "<h2>Threshold</h2>\n");
  HTML_TABLE(html, "Flow along", "Threshold", "Porosity", "Connected", "k (mD)", "Change of k", "State");
  FOR_AXES(axis, points, report->result, KEY(threshold_study.points)) {
    const Text label = format_text("Along %s", axis_name(axis));
    FOR_ITEMS(point, points)
    HTML_ROW(html, axis_name(axis), format_number(number_at(point, KEY(threshold)), 6).text,
             PERCENT(number_at(point, KEY(porosity)), 4),
             PERCENT(number_at(point, KEY(connected_porosity)), 4),
             NUMBER(number_at(point, KEY(permeability_mD))), CHANGE(number_at(point, KEY(change))),
             stop_words(point));
    chart_series(&by_threshold, label.text, STYLE_JOINED, axis_colour(axis));
    chart_items(&by_threshold, points, KEY(threshold), KEY(permeability_mD));
    chart_series(&by_porosity, label.text, STYLE_JOINED, axis_colour(axis));
    add_porosities(&by_porosity, points);
  }
  html_table_end(html);
  html_figure_begin(html);
  chart_print(html, &by_threshold);
  chart_print(html, &by_porosity);
  html_figure_end(html,
                  "The sample with its threshold a step lower and a step higher. A measured porosity picks a "
                  "place on the right-hand curve.");
}

void section_pore_sizes(Html *html, const Report *report) {
  const json_t *sizes = member_at(report->result, KEY(pore_sizes)), *classes = member_at(sizes, KEY(classes)),
               *class = NULL;
  if (json_array_size(classes) == 0) return;
  const Axis diameter = {"Diameter", "m", .prefixed = true, .from_zero = true};
  Chart shares = {"Pore sizes",
                  diameter,
                  {"Pore volume per voxel of diameter", "%", .from_zero = true},
                  .wide = false},
        sums = {
            "Cumulative", diameter, {"Pore volume in smaller pores", "%", .from_zero = true}, .wide = false};
  chart_series(&shares, "", STYLE_LINE, BLUE);
  chart_series(&sums, "", STYLE_LINE, BLUE);
  chart_add(&sums, (Mark){number_at(json_array_get(classes, 0), KEY(from_m)), 0, 0});
  FOR_ITEMS(class, classes) {
    const double from = number_at(class, KEY(from_m)), to = number_at(class, KEY(to_m)),
                 height = 100 * number_at(class, KEY(share)) /
                          (number_at(class, KEY(to_voxels)) - number_at(class, KEY(from_voxels)));
    for (int corner = 0; corner < 4; corner++)
      chart_add(&shares, (Mark){corner < 2 ? from : to, corner % 3 ? height : 0, 0});
    chart_add(&sums, (Mark){to, 100 * number_at(class, KEY(cumulative_share)), 0});
  }
  html_print(html, "<h2>Pore sizes</h2>\n");
  html_figure_begin(html);
  chart_print(html, &shares);
  chart_print(html, &sums);
  html_figure_end(
      html,
      "Each pore voxel counts with the diameter of the largest ball that covers it and fits in the pores. By "
      "volume the median is %s and the mean %s; four fifths lie between %s and %s.",
      QUANTITY(number_at(sizes, KEY(d50_m)), "m"), QUANTITY(number_at(sizes, KEY(mean_m)), "m"),
      QUANTITY(number_at(sizes, KEY(d10_m)), "m"), QUANTITY(number_at(sizes, KEY(d90_m)), "m"));
}
