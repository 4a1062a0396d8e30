/* The host's clock, memory and threads. */
#pragma once

#include "base/error.h"

/* Seconds on a clock that never steps back. */
double machine_seconds(void);

/* The seconds since *clock, which moves on to now. */
double machine_lap(double *clock);

/* Bytes that this process can still take, given free memory, its control group and its address limit. */
double machine_free_bytes(void);

/* The most that this process has held at once. */
double machine_peak_bytes(void);

/* Fails if `bytes` are not free. `what` needs them; `advice` tells the user how to need fewer. */
Status machine_require(double bytes, const char *what, const char *advice, Error *err);

/* OpenMP's number of threads. Unless OMP_NUM_THREADS sets it, it is no more than the control group's CPU
 * quota keeps busy, if so many `processes` share that. */
int machine_default_threads(int processes);

/* Fails unless this many threads, the caller's included, can run at once. OpenMP would end the process
 * instead. Under a limit on address space, it also makes all threads share one heap. */
Status machine_require_threads(int count, Error *err);
