/* The checkpointer that saves a run to a file, and carries one on from it. See docs/reference/checkpoints.md.
 * Unless it says otherwise, a function here is collective. */
#pragma once

#include <jansson.h>
#include <limits.h>

#include "base/messages.h"
#include "base/progress.h"
#include "src/checkpoint/stream.h"

typedef struct {
  Comm *comm;
  const char *path;
  double interval_s;
  Messages *messages;                         /* for saves that fail, which do not end the run */
  void (*announce)(const Messages *messages); /* shows those at once; may be NULL */
  Progress progress;
} CheckpointPlan;

typedef struct {
  Checkpointer checkpointer;
  CheckpointPlan plan;
  json_t *tree;
  Stream stream;
  bool is_behind;               /* the run has yet to arrive where the loaded one was saved */
  bool exists;                  /* there is a good file of this run */
  bool is_current;              /* the last save succeeded */
  int writes;                   /* by this process */
  double longest_s, most_bytes; /* of those */
  double bytes;                 /* of the arrays in the save under way */
  double moved_bytes;           /* of those; negative while their size is being added up */
  /* On machine_seconds' clock: when an unbroken run would have begun, and when the next save is due. */
  double origin_s, due_s;
} Checkpoint;

/* The plan's members are borrowed. Not collective. */
Status checkpoint_build(const CheckpointPlan *plan, Checkpoint *checkpoint, Error *err);
void checkpoint_release(Checkpoint *checkpoint);

/* The object that says which run this is, for the caller to compare after loading, and to fill in. */
json_t *checkpoint_fingerprint(const Checkpoint *checkpoint);

/* Reads the file's small values, and then checks all of the rest. Their messages give only the reason. */
Status checkpoint_load(Checkpoint *checkpoint, Error *err);
Status checkpoint_verify(Checkpoint *checkpoint, Error *err);

/* Whether the file that was loaded is of a run that had finished. */
bool checkpoint_is_complete(const Checkpoint *checkpoint);

/* Loads what loads last, and lets go of the file. The first chance to save does so too. */
void checkpoint_arrive(Checkpoint *checkpoint);

/* Replaces the file. If that fails, the old one stays and there is a warning. With CHECKPOINT_OFF it saves
 * only a finished run. */
void checkpoint_save(Checkpoint *checkpoint);

/* A file's small values, for the caller to release. They are NULL if it cannot be read. */
Status checkpoint_peek(const char *path, Comm *comm, json_t **tree, Error *err);

/* The time that the unfinished run in a file has taken; 0 if it is finished, or if the file cannot be read.
 * Not collective. */
double checkpoint_unfinished_s(const char *path);
