/* A resumed run takes from its checkpoint each option that it is not given. */
#pragma once

#include "src/job/job.h"

/* Before the sample is loaded. A checkpoint that cannot be read is left for resume_begin to refuse.
 * Collective. */
Status saved_options_adopt(Job *job, Error *err);
