/* The commands, and what main or the library lends them. */
#ifndef PERMEA_JOB_JOB_H
#define PERMEA_JOB_JOB_H

#include "io/out_folder.h"
#include "src/job/summary.h"
#include "src/options/options.h"
#include "src/report/report.h"
#include "src/study/field_copies.h"

#include <string.h>

typedef struct {
  Comm *comm; /* NULL unless several ranks share the job; each has a job of its own */
  Settings settings;
  Summary summary;
  PlotData plot_data;
  Messages messages;
  OutFolder out_folder; /* of the --out folder */
  Monitor monitor;
  FieldCopies *copies;                        /* takes a copy of each flow, unless it is NULL */
  void (*announce)(const Messages *messages); /* for job_announce; may be NULL */
  bool has_partial_result;                    /* the summary is worth delivering even if the command fails */
  bool has_answers; /* and counts as an answer: a batch's, of which some samples have one */
  bool was_interrupted;
  bool is_in_batch; /* it is one of a batch's samples */
  double start_s;   /* on machine_seconds' clock */
} Job;

typedef struct {
  const char *name;
  const char *operand; /* as the help shows it; in brackets if it may be left out */
  const char *summary;
  const char *examples;
  unsigned groups;
  bool interruptible; /* it heeds job->monitor.interrupt */
  /* STATUS_UNCONVERGED still leaves a summary to print and save. */
  Status (*run)(Job *job, Error *err);
} Command;

#define SAMPLE_GROUPS                                                                          \
  (IN(GROUP_SCALE) | IN(GROUP_SAMPLE) | IN(GROUP_SCAN) | IN(GROUP_MESH) | IN(GROUP_GENERATE) | \
   IN(GROUP_GENERAL))

/* A batch takes them too. */
#define PERMEABILITY_GROUPS                                                                          \
  (SAMPLE_GROUPS | IN(GROUP_BOX) | IN(GROUP_FLUID) | IN(GROUP_CREEPING) | IN(GROUP_ACCURACY) |       \
   IN(GROUP_STUDIES) | IN(GROUP_PORES) | IN(GROUP_BACKEND) | IN(GROUP_FOLDER) | IN(GROUP_PARAVIEW) | \
   IN(GROUP_CHECKPOINT))

extern const Command BATCH_COMMAND, PERMEABILITY_COMMAND, PRESSURE_DROP_COMMAND, INSPECT_COMMAND,
    VOXELIZE_COMMAND, GENERATE_COMMAND, BENCH_COMMAND, TRANSIENT_COMMAND;

/* Ended by NULL. `run` is not among them: it only names the case file that holds one of these. */
extern const Command *const COMMANDS[];

/* NULL if there is none of this name. */
const Command *command_find(const char *name);

/* Whether its operand is a sample, and whether it may be left out. */
static inline bool command_takes_sample(const Command *command) {
  return strstr(command->operand, "INPUT") != NULL;
}

static inline bool command_needs_operand(const Command *command) {
  return command->operand[0] != '[';
}

typedef struct {
  char text[PATH_MAX + 64];
} OutPath;

/* The path of a file in the --out folder, from a format for its name. */
OutPath out_path(const Settings *settings, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Whether it falls to this rank to write the files that are not in pieces: there is an --out folder, and it
 * leads. */
static inline bool job_writes(const Job *job) {
  return *job->settings.out && comm_is_leader(job->comm);
}

/* Shows the messages so far, which would otherwise wait for the end. */
static inline void job_announce(const Job *job) {
  if (job->announce) job->announce(&job->messages);
}

/* For each option that was given and does nothing, to this kind of input or without another option. */
void job_warn_of_idle_options(Job *job, const Command *command);

/* Runs a job that has its settings and monitor. It sets the calling thread's count of OpenMP
 * threads. */
Status job_run(Job *job, const Command *command, Error *err);

/* If the run that ended with `status` left a summary, finishes it, hands it to `deliver`, and only then saves
 * it, so that a failure to save does not lose the answer. Returns the status of the whole. */
typedef Status Delivery(const Job *job, void *context, Error *err);
Status job_conclude(Job *job, Status status, Delivery *deliver, void *context, Error *err);

/* Also gives up the folder. */
void job_release(Job *job);

#endif
