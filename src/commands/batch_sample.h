/* One sample of a batch: a permeability run in a job of its own, or its result from an earlier batch. */
#pragma once

#include "src/commands/batch_list.h"
#include "src/job/folder.h"

typedef struct {
  Status status;
  Error error;    /* unless the status is STATUS_OK */
  json_t *result; /* that of the run, which the caller releases; NULL if there is none */
} SampleOutcome;

/* The saved result, if the same program answered it for the same options and files, and wrote its
 * summary. Fails, with no result,
 * for a row that cannot be read. */
SampleOutcome batch_sample_recall(Job *batch, const BatchList *list, int index);

/* Adds the sample's `notes` to `object`, if it has any: those of the command line, and over them those of its
 * row. */
void batch_sample_put_notes(const Job *batch, const BatchList *list, int index, Summary *summary,
                            json_t *object);

/* Solves the sample, and saves it under the batch's --out folder. */
SampleOutcome batch_sample_run(Job *batch, const BatchList *list, int index);
