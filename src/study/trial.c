#include "src/study/trial.h"

#include <math.h>

#include "src/study/sample_load.h"

Trial trial_of(const Sample *sample, const Permeability *result) {
  return (Trial){sample->porosity, result->connected_porosity, result->one_grid_m2, result->solve.stop};
}

Status trial_run(const Baseline *baseline, const Sample *sample, Faces faces, Trial *trial, Error *err) {
  *trial = (Trial){sample->porosity, NAN, NAN, STOP_INTERRUPTED};
  if (monitor_interrupted(baseline->monitor)) return STATUS_OK;
  const PermeabilityRequest *model = baseline->request;
  const PermeabilityRequest request = {
      .faces = faces, .solver = model->solver, .fluid = model->fluid, .drive = model->drive};
  Permeability result;
  /* Its messages would read as if they were about the baseline. */
  const Status status =
      permeability_measure(baseline->backend, sample, &request, baseline->monitor, &result, NULL, err);
  if (status == STATUS_OK) *trial = trial_of(sample, &result);
  permeability_release(&result);
  return status;
}

Status trial_thresholds(const Baseline *baseline, const char *input, const SampleOptions *options,
                        Trial trials[3], Error *err) {
  trials[1] = trial_of(baseline->sample, baseline->result);
  for (int side = 0; side < 2; side++) {
    Sample stepped;
    Status status = sample_load_stepped(input, baseline->sample, options, side, &stepped, err);
    if (status == STATUS_OK)
      status = trial_run(baseline, &stepped, baseline->request->faces, &trials[side ? 2 : 0], err);
    sample_release(&stepped);
    TRY(status);
  }
  return STATUS_OK;
}
