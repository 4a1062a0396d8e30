/* The first steps of most commands: get the sample and a back end, and describe them in the report. */
#ifndef PERMEA_JOB_PREPARE_H
#define PERMEA_JOB_PREPARE_H

#include "src/job/command.h"
#include "src/job/describe.h"
#include "src/study/forecast.h"

/* Also creates the --out folder. The caller calls sample_release, after a failure too. */
Status prepare_sample(Job *job, Purpose purpose, Sample *sample, Error *err);

typedef struct {
  Sample sample;
  Backend *backend;
  double read_s;    /* for the sample */
  double backend_s; /* the further wait for the back end */
} Workbench;

/* Starts the back end while the sample is read, since a GPU takes a while. The caller calls
 * workbench_release, after a failure too. */
Status prepare_workbench(Job *job, Purpose purpose, Workbench *workbench, Error *err);
/* The same for a command with no sample. */
Status prepare_backend(Job *job, Workbench *workbench, Error *err);
void workbench_release(Workbench *workbench);

/* The time and memory that the whole job has taken. */
void describe_cost(Job *job, const Workbench *workbench);

#endif
