/* What a checkpoint holds of a job's summary, and of what goes into its files. */
#pragma once

#include "src/job/paraview.h"

/* A Stage whose result also holds what it added to the summary, and whether it converged. */
typedef struct {
  const char *name;
  Serialiser *serialise; /* of any further result; may be NULL */
  void *context;
  Stage inner;
  Summary *summary;
  json_t *before;
  long first_row;
  Status status;
  Error error;
} JobStage;

/* As for a stage. */
bool job_stage_begin(Job *job, JobStage *stage);
Status job_stage_end(JobStage *stage, Status status, Error *err);

/* The messages from one on. */
typedef struct {
  Messages *messages;
  int64_t first;
} LaterMessages;

/* Of LaterMessages, of PlotData and of FlowFiles. The second needs the checkpointer's communicator, so it
 * takes the Job. */
Serialiser serialise_messages, serialise_plot_data, serialise_flow_files;
