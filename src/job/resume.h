/* Checkpoints, as the user meets them: --resume, --checkpoint-interval, and what is said about them. */
#pragma once

#include "src/checkpoint/checkpoint.h"
#include "src/job/serialise.h"

/* A command's work, from its first solve to its last file. It must stay where it is. */
typedef struct {
  Job *job;
  OutPath path;
  Checkpoint checkpoint;
  SavedState states[2];
  LaterMessages later;
  JobStage stage;
  bool resumed;
  Status status;
  Error error;
} Resumable;

/* Gives the job's monitor a checkpointer, if it is to have one. `sample` is NULL for a command that has none.
 * Returns whether the work is to be done: not if the checkpoint is refused, or is of a finished run, whose
 * summary is then the job's. The caller calls resume_end either way, with the work's status. Both are
 * collective. */
bool resume_begin(Job *job, const Sample *sample, Resumable *work);
Status resume_end(Resumable *work, Status status, Error *err);

/* Whether the run is to carry on from a checkpoint in its folder, whose other files must then stay. */
bool resume_continues(const Settings *settings);

/* Refuses to replace the folder's run if that is unfinished and has taken long. */
Status resume_check_replacing(const Settings *settings, Error *err);
