/* --pore-sizes: its rows, JSON and CSV file. */
#pragma once

#include "src/job/job.h"

/* Does nothing unless the option was given. Collective. */
Status study_pore_sizes(Job *job, const Sample *sample, Error *err);
