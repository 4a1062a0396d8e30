/* A batch of samples: one table, and k against porosity. */
#include "base/units.h"
#include "src/report/sections.h"

/* The columns for each axis. Those that no sample has are left out. */
static const struct {
  const char *heading, *key;
} COLUMNS[] = {{"Extrapolated (mD)", KEY(extrapolated_permeability_mD)},
               {"Lower threshold (mD)", KEY(lower_threshold_mD)},
               {"Higher threshold (mD)", KEY(higher_threshold_mD)},
               {"Formation factor", KEY(formation_factor)}};
enum { COLUMN_COUNT = G_N_ELEMENTS(COLUMNS), LEADING_COLUMNS = 6 };

static bool is_done(const json_t *sample) {
  return text_is(sample, KEY(status), "done") || text_is(sample, KEY(status), "skipped");
}

static void print_standing(Html *html, const Report *report, const json_t *samples) {
  const json_t *sample = NULL, *warning = NULL;
  size_t done = 0;
  int intervals = 0, wide = 0;
  FOR_ITEMS(sample, samples) {
    done += is_done(sample);
    FOR_AXES(axis, low, sample, KEY(interval.low_m2))
    intervals++, wide += interval_is_wide(axis_result(sample, axis));
  }
  html_print(html, "<dl class=\"first\">");
  html_finding(html, done == json_array_size(samples) ? GRADE_GOOD : GRADE_BAD, "Samples",
               "%zu of %zu have an answer.", done, json_array_size(samples));
  if (intervals > 0)
    html_finding(html, wide > 0 ? GRADE_CAUTION : GRADE_GOOD, "Intervals",
                 "%d of %d reach more than a quarter beyond k. " INTERVAL_SCOPE, wide, intervals);
  FOR_ITEMS(sample, samples) {
    if (member_at(sample, KEY(error)))
      html_finding(html, GRADE_BAD, text_is(sample, KEY(status), "failed") ? "Failed" : "Not converged",
                   "%s: %s.", text_at(sample, KEY(name)), text_at(sample, KEY(error)));
    FOR_ITEMS(warning, member_at(sample, KEY(warnings)))
    html_finding(html, GRADE_CAUTION, "Warning", "%s: %s.", text_at(sample, KEY(name)),
                 json_string_value(warning));
  }
  standing_end(html, report);
}

static const char *state_of(const json_t *sample, const json_t *flow) {
  if (!flow) return text_at(sample, KEY(status));
  if (text_is(flow, KEY(size_verdict), "not_representative")) return "not representative";
  return text_is(flow, KEY(size_verdict), "representative") ? "representative" : stop_words(flow);
}

/* `flow` is NULL for a sample with no result. */
static void print_row(Html *html, const json_t *sample, const json_t *flow, const char *axis,
                      const bool shown[COLUMN_COUNT]) {
  const Text voxel = format_quantity(number_at(sample, KEY(voxel_size_m)), "m"),
             porosity = format_percent(number_at(sample, KEY(porosity)), 4),
             k = format_number(rounded_permeability(flow, MILLIDARCY_M2).best, 4),
             range = format_interval(flow, "");
  Text figures[COLUMN_COUNT];
  const char *cells[LEADING_COLUMNS + COLUMN_COUNT + 2] = {
      text_at(sample, KEY(name)), voxel.text, porosity.text, axis, k.text, range.text};
  int count = LEADING_COLUMNS;
  for (int i = 0; i < COLUMN_COUNT; i++) {
    figures[i] = format_number(number_at(flow, COLUMNS[i].key), 4);
    if (shown[i]) cells[count++] = figures[i].text;
  }
  cells[count] = state_of(sample, flow);
  html_row(html, cells);
}

static void print_table(Html *html, const json_t *samples) {
  const json_t *sample = NULL;
  const char *headings[LEADING_COLUMNS + COLUMN_COUNT + 2] = {"Sample", "Voxel",  "Porosity",
                                                              "Along",  "k (mD)", "Interval (mD)"};
  bool shown[COLUMN_COUNT] = {false};
  int count = LEADING_COLUMNS;
  for (int i = 0; i < COLUMN_COUNT; i++) {
    FOR_ITEMS(sample, samples) shown[i] |= any_axis_has(sample, COLUMNS[i].key);
    if (shown[i]) headings[count++] = COLUMNS[i].heading;
  }
  headings[count] = "State";
  html_table_begin(html, headings);
  FOR_ITEMS(sample, samples) {
    if (!member_at(sample, KEY(axes))) print_row(html, sample, NULL, "", shown);
    FOR_AXES(axis, stop, sample, KEY(stop_reason))
    print_row(html, sample, axis_result(sample, axis), axis_name(axis), shown);
  }
  html_table_end(html);
}

static void print_chart(Html *html, const json_t *samples) {
  static const Style STYLES[] = {STYLE_SQUARES, STYLE_RINGS, STYLE_DOTS};
  Chart chart = {"k against porosity",
                 {"Porosity", .unit = "%"},
                 {"Permeability", "mD", .log = true, .from_zero = true},
                 .wide = true};
  const json_t *sample = NULL;
  for (int axis = 0; axis < 3; axis++) {
    int count = 0;
    FOR_ITEMS(sample, samples) {
      const json_t *flow = axis_result(sample, axis);
      if (!flow || !is_answer(flow)) continue;
      if (count++ == 0)
        chart_series(&chart, FORMAT("Along %s", axis_name(axis)), STYLES[axis], axis_colour(axis));
      chart_add(&chart,
                (Mark){100 * number_at(sample, KEY(porosity)), number_at(flow, KEY(permeability_mD)), 0});
    }
  }
  if (!chart.series) return;
  html_figure_begin(html);
  chart_print(html, &chart);
  html_figure_end(html, "The converged permeabilities. A logarithmic axis does not show k = 0.");
}

void section_batch(Html *html, const Report *report) {
  const json_t *samples = member_at(report->result, KEY(samples));
  print_standing(html, report, samples);
  html_print(html, "<h2>Results</h2>\n");
  print_chart(html, samples);
  print_table(html, samples);
  html_print(
      html,
      "<h2>Methods</h2>\n<p>Stokes flow was solved with permea %s. Each sample has a report of its own, with "
      "its settings and checksum, in the folder <code>samples</code>. <code>batch.csv</code> names the "
      "folder of each.</p>\n",
      text_at(report->result, KEY(version)));
  print_command(html, report);
}
