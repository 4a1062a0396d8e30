/* The command line. */
#pragma once

#include "src/job/job.h"

/* Fills in the job's settings and sets *command. Where the line only asks for help or the version, writes
 * that to `help` and leaves *command NULL. */
Status arguments_read(int argc, const char **argv, Job *job, const Command **command, FILE *help, Error *err);
