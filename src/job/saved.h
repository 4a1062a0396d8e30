/* What a checkpoint holds of a job's report, and of what goes into its files. */
#ifndef PERMEA_JOB_SAVED_H
#define PERMEA_JOB_SAVED_H

#include "src/job/views.h"

/* A Leg whose result also holds what it added to the report, and whether it converged. */
typedef struct {
  const char *name;
  Transfer *transfer; /* of any further result; may be NULL */
  void *context;
  Leg leg;
  Report *report;
  json_t *before;
  long first_row;
  Status status;
  Error error;
} Chapter;

/* As for a leg. */
bool chapter_begin(Job *job, Chapter *chapter);
Status chapter_end(Chapter *chapter, Status status, Error *err);

/* The messages from one on. */
typedef struct {
  Messages *messages;
  int64_t first;
} LaterMessages;

/* Of LaterMessages, of Exhibits and of FlowFiles. The second needs the keeper's team, so it takes the Job. */
Transfer transfer_messages, transfer_exhibits, transfer_flow_files;

#endif
