/* From the structs of the public header to a job's settings. */
#pragma once

#include "include/permea.h"
#include "src/job/job.h"

/* Copies a struct that begins with its size, from a caller who may have been built with another version of
 * it. `known` is the size of this version. */
Status request_adopt(const char *name, const void *given, void *own, size_t known, Error *err);

/* Fills in the job's settings, which may then point to *array, and sets *command. */
Status request_read(const char *name, const permea_options *options, Job *job, VolumeArray *array,
                    const Command **command, Error *err);
