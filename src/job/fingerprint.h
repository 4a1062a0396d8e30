/* What tells one run from another: the command, the options that change the answer, and the geometry. */
#pragma once

#include "src/job/job.h"

/* A new object of texts, or NULL if memory is short. `sample` is NULL for a command that has none.
 * Collective. */
json_t *fingerprint_take(const Job *job, const Sample *sample);

/* Fails with the first difference as its message. */
Status fingerprint_compare(const Command *command, const json_t *saved, json_t *now, Error *err);
