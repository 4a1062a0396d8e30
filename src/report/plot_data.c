#include "src/report/plot_data.h"

Status plot_data_add_axis(PlotData *plot_data, const Field *field, Error *err) {
  return snapshot_take(field, &plot_data->snapshots[field->faces.axis], err);
}

Status plot_data_add_point(PlotData *plot_data, const Field *field, int number, Error *err) {
  const int place = plot_data->snapshots[0].has_flow;
  plot_data->points[place] = number;
  return snapshot_take(field, &plot_data->snapshots[place], err);
}

void plot_data_release(PlotData *plot_data) {
  for (int i = 0; i < 3; i++) snapshot_release(&plot_data->snapshots[i]);
  history_release(&plot_data->history);
}
