#include "src/commands/batch_doubts.h"

#include "src/report/sections.h"

/* Many a sound scan has an interval that calls for caution, so it takes a wider one to single a sample out.
 */
#define DOUBTFUL_FACTOR 1.5

static const char *limit_words(const json_t *flow) {
  if (text_is(flow, KEY(interval.limited_by), KEY(threshold))) return "the threshold";
  return text_is(flow, KEY(interval.limited_by), KEY(box)) ? "the size of the sample" : "the voxel size";
}

static bool hangs_on_threshold(const json_t *flow) {
  const double k = number_at(flow, KEY(permeability_mD));
  return fmax(fabs(number_at(flow, KEY(lower_threshold_mD)) - k),
              fabs(number_at(flow, KEY(higher_threshold_mD)) - k)) > THRESHOLD_CHANGE_LIMIT * k;
}

static void add(Summary *summary, json_t *doubts, const char *text) {
  summary->failed |= json_array_append_new(doubts, json_string(text)) != 0;
}

/* A k of 0 has its own warnings. */
static void doubt_axis(Summary *summary, json_t *doubts, const json_t *flow, const char *axis) {
  if (number_at(flow, KEY(permeability_m2)) > 0 && interval_exceeds(flow, DOUBTFUL_FACTOR))
    add(summary, doubts,
        FORMAT("the interval along %s reaches over a factor of %g from k, and is limited by %s", axis,
               DOUBTFUL_FACTOR, limit_words(flow)));
  if (text_is(flow, KEY(size_verdict), "not_representative"))
    add(summary, doubts, FORMAT("the sample is too small to be representative along %s", axis));
  if (hangs_on_threshold(flow))
    add(summary, doubts,
        FORMAT("a step of the threshold changes k along %s by over %g %%", axis,
               100 * THRESHOLD_CHANGE_LIMIT));
}

void batch_doubts_add(Summary *summary, json_t *record) {
  json_t *doubts = summary_array(summary, record, KEY(doubts));
  const json_t *message = NULL;
  FOR_ITEMS(message, member_at(record, KEY(messages)))
  if (message_is_doubt(message)) add(summary, doubts, text_at(message, KEY(text)));
  FOR_AXES(axis, stop, record, KEY(stop_reason))
  doubt_axis(summary, doubts, axis_result(record, axis), axis_name(axis));
}
