/* The SHA-256 of an input, so that a result can be tied to the very file that gave it. */
#pragma once

#include <signal.h>

#include "io/volume.h"

typedef struct {
  char hex[65]; /* empty if it was interrupted */
  int64_t files;
} Checksum;

/* Of the file. With `raw` it is a scan, and the sum is of all its files, joined: a separate header and then
 * its data, or a folder's slices in their order. It ends early once *interrupt is not zero. */
Status checksum_input(const char *path, const RawLayout *raw, const volatile sig_atomic_t *interrupt,
                      Checksum *checksum, Error *err);
