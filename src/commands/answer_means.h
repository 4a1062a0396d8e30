/* The mean permeability and kv/kh, from the answers along the axes. z is the vertical. */
#pragma once

#include "src/job/summary.h"

/* Whether the result along an axis is there, and is an answer. */
static inline bool answer_is_final(const json_t *axis) {
  return text_is(axis, KEY(stop_reason), "converged") || text_is(axis, KEY(stop_reason), "no_flow_path");
}

/* Adds `mean`, `horizontal` and `kv_kh`, if the summary has an answer along all three axes. */
void answer_put_means(Summary *summary);
