/* The --out folder, as the user meets it: which run may replace which, and when. Without --out, each of these
 * does nothing. */
#pragma once

#include "src/job/job.h"

/* In a batch's folder; it has a folder for each sample. */
#define BATCH_SAMPLES_FOLDER "samples"

/* Creates the folder and takes it for this run, before any file is written there. Refuses one that holds
 * another command's or input's results. Collective. */
Status job_open_folder(Job *job, Error *err);

/* Moves the files that the run has written into place, if the way that it ended allows. */
Status job_commit(Job *job, RunEnd end, Error *err);

/* Saves the finished summary of a run that ended with `status`, and commits. */
Status job_save(Job *job, Status status, Error *err);

/* Adds to the message of a run with no answer where its files are, if they are not in place. */
void job_tell_of_waiting_files(const Job *job, Error *err);
