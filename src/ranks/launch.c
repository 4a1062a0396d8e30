#include "src/ranks/launch.h"

#include <stdlib.h>

/* How many ranks there are, from Open MPI, launchers that speak PMI, MVAPICH, jsrun and Flux. They come
 * before Slurm, within whose steps they may run. */
static const char *const SIZES[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE",      "MV2_COMM_WORLD_SIZE",
                                    "JSM_NAMESPACE_SIZE",   "FLUX_JOB_SIZE", NULL};

/* HPE's mpiexec and Cray's aprun give only the rank's own number. */
static const char *const NUMBERS[] = {"PALS_RANKID", "ALPS_APP_PE", NULL};

/* One of these is set if srun serves MPI. */
static const char *const SERVICES[] = {"PMIX_RANK", "PMI_RANK", "PMI_CONTROL_PORT", "PALS_RANKID", NULL};

/* SLURM_NTASKS would not do: a batch script has it too, and may run one process. */
#define SLURM_SIZE "SLURM_STEP_NUM_TASKS"

static const char *first_set(const char *const *names) {
  while (*names && !getenv(*names)) names++;
  return *names;
}

static long number_in(const char *name) {
  const char *text = getenv(name);
  return text ? strtol(text, NULL, 10) : 0;
}

Launch launch_detect(void) {
  const Launch alone = {.variable = NULL};
  const char *name = first_set(SIZES);
  if (name) return number_in(name) > 1 ? (Launch){.variable = name} : alone;
  if (getenv(SLURM_SIZE)) {
    const bool isolated = !first_set(SERVICES);
    const bool typed = isolated && getenv("SLURM_PTY_PORT"); /* into the shell of srun --pty */
    return number_in(SLURM_SIZE) > 1 && !typed ? (Launch){SLURM_SIZE, .isolated = isolated} : alone;
  }
  name = first_set(NUMBERS);
  return name ? (Launch){name, .perhaps_alone = number_in(name) == 0} : alone;
}

Status launch_refuse(Launch launch, const char *cause, const char *advice, Error *err) {
  return error_set(err, STATUS_INPUT,
                   "%s, so each rank would repeat the whole run; %s; if each has work of its own, unset %s",
                   cause, advice, launch.variable);
}
