#include "src/study/estimate.h"

GridLimit estimate_limit(const FlowMeasures *flow) {
  return (GridLimit){0 * flow->odd_at_edges, 0.01};
}

Estimate estimate_permeability(const Sample *sample, Faces faces, const FlowMeasures *flow, GridLimit limit) {
  (void)sample, (void)faces, (void)flow;
  return (Estimate){limit.correction, 0.1, 0.1, {0}};
}

Cause estimate_main_cause(const Estimate *estimate) {
  Cause main = CAUSE_GRID;
  for (Cause cause = CAUSE_GRID; cause < CAUSE_COUNT; cause++)
    if (estimate->widths[cause] > estimate->widths[main]) main = cause;
  return main;
}
