/* What a run leaves for its caller. */
#pragma once

#include "include/permea.h"
#include "src/job/summary.h"
#include "src/study/field_copies.h"

struct permea_result {
  Error error;
  char *json, *summary;
  json_t *root; /* read back from `json`, so that its numbers have the printed digits */
  FieldCopies fields;
};

/* Copies a finished summary. */
Status result_take_summary(permea_result *result, const Summary *summary, Error *err);
