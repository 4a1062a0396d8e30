/* The one table of a batch, made from its records: the entries of `samples` in its result. */
#pragma once

#include "src/commands/batch_sample.h"

/* Makes `record` that of this sample. `done` is its status if it has an answer; with no result and no failure
 * it is pending. */
void batch_record(Job *batch, json_t *record, const BatchList *list, int index, const SampleOutcome *outcome,
                  const char *done);

bool batch_record_is(const json_t *record, const char *status);

/* A row for each sample and axis. */
Status batch_table_save(const char *path, const json_t *records, Error *err);
void batch_table_print(Summary *summary, const json_t *records);
