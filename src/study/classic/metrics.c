#include "src/study/classic/metrics.h"

void metrics_add(Metrics *metrics, const char *key, const char *label, double value) {
  if (metrics->count < METRIC_LIMIT) metrics->items[metrics->count++] = (Metric){key, label, value};
}

void metrics_add_error(Metrics *metrics, const TransientRun *run,
                       State (*exact)(const Conditions *, Vector point, double time), Vector drift) {
  const Domain *domain = &run->domain;
  const int64_t nodes = run_nodes(run), width = domain->fluid->size[0];
  const double time = time_series_last(&run->time_series, COLUMN_TIME);
  double distance = 0, size = 0;
  for (int64_t n = 0; n < nodes; n++) {
    const Vector u = exact(&domain->conditions, domain_point(domain, n % width, n / width, 0), time).velocity;
    for (int axis = 0; axis < 3; axis++) {
      distance += pow(run->values[(axis + 1) * nodes + n] - u.at[axis], 2);
      size += pow(u.at[axis] - drift.at[axis], 2);
    }
  }
  metrics->error = sqrt(distance / size);
  metrics_add(metrics, "velocity_error", "Error of velocity", metrics->error);
}
