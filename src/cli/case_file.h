/* Case files: one command and its options, in INI form. */
#pragma once

#include "src/job/job.h"

/* The newest version that is read. */
enum { CASE_FORMAT = 1 };

extern const char CASE_FILE_HELP[];

/* Applies the file to `settings`, in which no option has been given yet. */
Status case_file_read(const char *path, const Command **command, Settings *settings, Error *err);
