/* --pore-sizes: its rows, JSON and CSV file. */
#ifndef PERMEA_COMMANDS_PORE_SIZES_H
#define PERMEA_COMMANDS_PORE_SIZES_H

#include "src/job/job.h"

/* Does nothing unless the option was given. Collective. */
Status study_pore_sizes(Job *job, const Sample *sample, Error *err);

#endif
