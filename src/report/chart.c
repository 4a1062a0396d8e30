#include "src/report/chart.h"

static void series_release(void *series) {
  g_array_unref(((Series *)series)->marks);
}

static Series *last_series(const Chart *chart) {
  return &g_array_index(chart->series, Series, chart->series->len - 1);
}

Series *chart_series(Chart *chart, const char *label, Style style, unsigned colour) {
  if (!chart->series) {
    chart->series = g_array_new(FALSE, FALSE, sizeof(Series));
    g_array_set_clear_func(chart->series, series_release);
  }
  const Series series = {format_text("%s", label), style, colour,
                         .marks = g_array_new(FALSE, FALSE, sizeof(Mark))};
  g_array_append_val(chart->series, series);
  return last_series(chart);
}

void chart_add(Chart *chart, Mark mark) {
  g_array_append_val(last_series(chart)->marks, mark);
}

void chart_items(Chart *chart, const json_t *array, const char *x, const char *y) {
  const json_t *item = NULL;
  FOR_ITEMS(item, array)
  if (is_answer(item)) chart_add(chart, (Mark){number_at(item, x), number_at(item, y), 0});
}

void chart_level(Chart *chart, const char *label, double y) {
  chart_series(chart, label, STYLE_DASHED, GREY);
  chart_add(chart, (Mark){-INFINITY, y, 0});
  chart_add(chart, (Mark){INFINITY, y, 0});
}

void chart_upright(Chart *chart, const char *label, double x) {
  chart_series(chart, label, STYLE_DASHED, GREY);
  chart_add(chart, (Mark){x, -INFINITY, 0});
  chart_add(chart, (Mark){x, INFINITY, 0});
}
