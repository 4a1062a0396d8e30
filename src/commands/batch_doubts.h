/* Why a sample of a batch should be looked at before its k is used. */
#pragma once

#include "src/job/summary.h"

/* Adds `doubts` to a record that has its result: texts that are worded like error messages. */
void batch_doubts_add(Summary *summary, json_t *record);
