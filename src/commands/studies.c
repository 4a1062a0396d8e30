#include "src/commands/studies.h"

#include "src/commands/stops.h"
#include "src/job/records.h"

/* Keeps in *worst the reason why a trial gave no answer. */
static void put_trial(Summary *summary, json_t *record, Trial trial, StopReason *worst) {
  summary_put(summary, record, "{sf so so so ss}", KEY(porosity), trial.porosity, KEY(connected_porosity),
              json_figure(trial.connected_porosity), KEY(permeability_m2), json_figure(trial.permeability_m2),
              KEY(permeability_mD), json_figure(trial.permeability_m2 / MILLIDARCY_M2), KEY(stop_reason),
              stop_name(trial.stop));
  if (!stop_is_answer(trial.stop) && trial.stop > *worst) *worst = trial.stop;
}

static void print_trial(Summary *summary, const char *label, double porosity, double k_m2,
                        const char *remark) {
  if (isfinite(k_m2))
    summary_row(summary, label, "porosity %.2f %%, k %.4g m2 = %.4g mD%s", 100 * porosity, k_m2,
                k_m2 / MILLIDARCY_M2, remark);
  else summary_row(summary, label, "porosity %.2f %%, not solved", 100 * porosity);
}

static Status study_thresholds(Job *job, const Baseline *baseline, StopReason *worst, Error *err) {
  Summary *summary = &job->summary;
  const Scan *scan = &baseline->sample->scan;
  const int axis = baseline->request->faces.axis;
  Trial trials[3];
  TRY(trial_thresholds(baseline, job->settings.input, &job->settings.sample, trials, err));
  json_t *object = summary_object(summary, summary_axis(summary, axis), KEY(threshold_study));
  summary_put(summary, object, "{so}", KEY(step), json_figure(scan->threshold_step));
  json_t *points = summary_array(summary, object, KEY(points));
  summary_heading(summary, "k along %c against the threshold", "xyz"[axis]);
  for (int i = 0; i < 3; i++) {
    const double threshold = scan->threshold + (i - 1) * scan->threshold_step,
                 change = trials[i].permeability_m2 / trials[1].permeability_m2 - 1;
    json_t *record = summary_append(summary, points);
    summary_put(summary, record, "{so}", KEY(threshold), json_figure(threshold));
    put_trial(summary, record, trials[i], worst);
    summary_put(summary, record, "{so}", KEY(change), json_figure(change));
    char remark[48] = "";
    if (!stop_is_answer(trials[i].stop)) snprintf(remark, sizeof remark, " (NOT CONVERGED)");
    else if (i != 1 && isfinite(change)) snprintf(remark, sizeof remark, " (%+.1f %%)", 100 * change);
    print_trial(summary, TEXT(threshold, NONE), trials[i].porosity, trials[i].permeability_m2, remark);
    if (i != 1 && trials[i].porosity == trials[1].porosity)
      messages_add(&job->messages, MESSAGE_THRESHOLD_STEP_IDLE, threshold, scan->threshold);
  }
  return records_save_for(job, out_path(&job->settings, "threshold_study_%c.csv", "xyz"[axis]), points, err);
}

static void describe_sizes(Summary *summary, json_t *sizes, const SizeStudy *study) {
  for (const SizeClass *size = study->sizes; size < study->sizes + study->size_count; size++) {
    summary_put(summary, summary_append(summary, sizes), "{sf si sf so so so}", KEY(size_m), size->size_m,
                KEY(count), size->count, KEY(porosity), size->porosity, KEY(permeability_m2),
                json_figure(size->permeability_m2), KEY(permeability_mD),
                json_figure(size->permeability_m2 / MILLIDARCY_M2), KEY(variation),
                json_figure(size->variation));
    char remark[80] = "";
    if (isfinite(size->variation))
      snprintf(remark, sizeof remark, " (the mean of %d, which vary by %.1f %%)", size->count,
               100 * size->variation);
    else if (size->first == study->count - 1) snprintf(remark, sizeof remark, " (the whole)");
    print_trial(summary, TEXT(size->size_m, LENGTH), size->porosity, size->permeability_m2, remark);
  }
}

static void describe_verdict(Job *job, json_t *object, const SizeStudy *study) {
  static const char *const KEYS[] = {"representative", "not_representative", "inconclusive"};
  static const char *const WORDS[] = {"representative", "not representative", "inconclusive"};
  summary_put(&job->summary, object, "{ss ss so so}", KEY(verdict), KEYS[study->verdict], KEY(reason),
              study->reason, KEY(drift), json_figure(study->drift), KEY(scatter),
              json_figure(study->scatter));
  summary_row(&job->summary, "Verdict", "%s: %s", WORDS[study->verdict], study->reason);
}

static Status study_sizes(Job *job, const Baseline *baseline, StopReason *worst, Error *err) {
  Summary *summary = &job->summary;
  const int axis = baseline->request->faces.axis;
  SizeStudy study;
  TRY(size_study_run(baseline, job->settings.size_study, &study, err));
  const char *mode = study.options.mode == SIZE_STUDY_TILED ? "tiled" : "nested",
             *sides = study.faces.sides == FACE_SEALED ? "sealed" : "mirror";
  json_t *object = summary_object(summary, summary_axis(summary, axis), KEY(size_study));
  summary_heading(summary, "k along %c against size: %s, with %s sides and pressure ends", "xyz"[axis], mode,
                  sides);
  summary_put(summary, object, "{ss ss ss sf}", KEY(mode), mode, KEY(sides), sides, KEY(ends), "pressure",
              KEY(tolerance), study.options.tolerance);
  describe_sizes(summary, summary_array(summary, object, KEY(sizes)), &study);
  describe_verdict(job, object, &study);
  json_t *points = summary_array(summary, object, KEY(points));
  for (const Subvolume *point = study.points; point < study.points + study.count; point++) {
    const int64_t *begin = point->box.begin, *end = point->box.end;
    json_t *record = summary_append(summary, points);
    summary_put(summary, record, "{sf so so}", KEY(size_m), point->size_m, KEY(begin), json_shape(begin),
                KEY(shape), json_shape((int64_t[]){end[0] - begin[0], end[1] - begin[1], end[2] - begin[2]}));
    put_trial(summary, record, point->trial, worst);
  }
  return records_save_for(job, out_path(&job->settings, "size_study_%c.csv", "xyz"[axis]), points, err);
}

Status study_axis(Job *job, const Setup *setup, const PermeabilityRequest *request,
                  const Permeability *result, Error *err) {
  if (!stop_is_answer(result->solve.stop)) return STATUS_OK;
  Monitor monitor = job->monitor;
  monitor.task = "threshold study";
  monitor.record = NULL; /* the report draws the history of the main solves only */
  const Baseline baseline = {setup->backend, &setup->sample, request, result, &monitor};
  StopReason worst = STOP_CONVERGED;
  Status status =
      setup->sample.scan.threshold_step > 0 ? study_thresholds(job, &baseline, &worst, err) : STATUS_OK;
  monitor.task = "size study";
  if (status == STATUS_OK && job->settings.size_study.mode != SIZE_STUDY_OFF)
    status = study_sizes(job, &baseline, &worst, err);
  return status == STATUS_OK ? stop_check(worst, "a solve for a study", request->faces.axis, err) : status;
}
