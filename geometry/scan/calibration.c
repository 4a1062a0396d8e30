#include "geometry/scan/calibration.h"

#include <math.h>

#include "geometry/scan/histogram.h"

/* Whether a stored value would serve as a label, or as a threshold, of this image. */
static bool suits(const Histogram *histogram, double value, bool label) {
  if (!label || !histogram->exact) return value >= histogram->min && value <= histogram->max;
  for (int i = 0; i < histogram->entries; i++)
    if (histogram->values[i] == value) return true;
  return false;
}

Status calibration_check(const Pass *pass, const ScanOptions *options, Messages *messages, Error *err) {
  const Calibration *line = &volume_info(pass->volume)->calibration;
  if (line->kind == CALIBRATION_NONE || options->stored_values) return STATUS_OK;
  messages_add(messages, MESSAGE_STORED_VALUES);
  const bool label = options->label_count > 0;
  if (!label && options->threshold_mode != THRESHOLD_VALUE) return STATUS_OK;
  const char *flag = label ? "--pore" : "--threshold";
  if (line->kind == CALIBRATION_CURVE)
    return error_set(
        err, STATUS_INPUT,
        "the file has a grey calibration, so Fiji shows other values than the stored ones, which %s "
        "takes; choose from those that permea inspect shows, and add --stored-values",
        flag);
  Histogram histogram;
  TRY(histogram_measure(pass, NULL, &histogram, err));
  for (int i = 0; i < (label ? options->label_count : 1); i++) {
    const double given = label ? options->labels[i] : options->threshold;
    double stored = (given - line->offset) / line->slope;
    if (!scalar_is_float(pass->type) && (label || fabs(stored - round(stored)) < 1e-6))
      stored = round(stored);
    if (stored == given || !suits(&histogram, stored, label)) continue;
    return error_set(
        err, STATUS_INPUT,
        "the file has a grey calibration (%.10g %+.10g x the stored value), and %s takes stored "
        "values; if %.10g is a calibrated value, as Fiji shows, give %s %.10g --stored-values%s; if it "
        "is a stored one, add --stored-values",
        line->offset, line->slope, flag, given, flag, stored,
        !label && line->slope < 0 ? ", where high and low are swapped" : "");
  }
  return STATUS_OK;
}
