/* The SHA-256 of an input, so that a result can be tied to the very file that gave it. */
#pragma once

#include <signal.h>

#include "io/volume.h"

typedef struct {
  char hex[65]; /* empty if it was interrupted */
  int64_t files;
} Checksum;

/* A sum that is being taken. It cannot be shared among threads, so it has one of its own while the job goes
 * on.
 */
typedef struct Summing Summing;

/* Of the file. With `raw` it is a scan, and the sum is of all its files, joined: a separate header and then
 * its data, which for a folder is the slices in their order. It ends early once *interrupt is not zero. A
 * caller that is limited to one thread takes the sum here. The arguments are borrowed until checksum_destroy,
 * which the caller calls after a failure too. */
Status checksum_begin(const char *path, const RawLayout *raw, const volatile sig_atomic_t *interrupt,
                      Summing **out, Error *err);

/* Both wait until it is done. The first takes NULL. */
void checksum_wait(Summing *summing);
Status checksum_result(Summing *summing, Checksum *checksum, Error *err);

/* Gives up a sum that is not done. */
void checksum_destroy(Summing *summing);
