/* A job from its settings to its saved result, for main and for the library. */
#pragma once

#include "src/job/job.h"

/* For each option that was given and does nothing, to this kind of input or without another option. */
void job_warn_of_idle_options(Job *job, const Command *command);

/* Runs a job that has its settings and monitor. It sets the calling thread's count of OpenMP
 * threads. */
Status job_run(Job *job, const Command *command, Error *err);

/* If the run that ended with `status` left a summary, finishes it, hands it to `deliver`, and only then saves
 * it, so that a failure to save does not lose the answer. Returns the status of the whole. */
typedef Status Delivery(const Job *job, void *context, Error *err);
Status job_conclude(Job *job, Status status, Delivery *deliver, void *context, Error *err);
