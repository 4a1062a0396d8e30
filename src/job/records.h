/* An array of JSON objects as a CSV file, so that the two forms of a table cannot differ. */
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "src/job/job.h"

/* The columns are the keys of all the records, in the order in which they first appear. An array of three
 * makes three columns, for x, y and z. */
Status records_save(const char *path, const json_t *records, Error *err);

/* The same for a table of the job's summary, which gets a row that names the file. Does nothing unless
 * job_writes. */
Status records_save_for(Job *job, OutPath path, const json_t *records, Error *err);
