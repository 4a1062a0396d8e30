/* What the environment says of the launcher, such as mpirun or srun, that started this process. */
#pragma once

#include <stdbool.h>

#include "base/error.h"

typedef struct {
  const char *variable; /* that tells of other ranks; NULL if this process is alone */
  bool perhaps_alone;   /* it is the first, under a launcher that does not say of how many */
  bool isolated;        /* the launcher gives its tasks no means to find each other */
} Launch;

Launch launch_detect(void);

/* Refuses to be one of several copies of a run. `cause` and `advice` are clauses of the message. */
Status launch_refuse(Launch launch, const char *cause, const char *advice, Error *err);
