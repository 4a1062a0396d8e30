/* The world of a program that was built without MPI. */
#include "src/ranks/launch.h"
#include "src/ranks/world.h"

Status world_join(Leave *leave, Team **team, Error *err) {
  (void)leave;
  *team = NULL;
  const Launch launch = launch_detect();
  if (!launch.variable || launch.perhaps_alone) return STATUS_OK;
  return launch_refuse(launch, "this program was built without MPI",
                       "start it without mpirun or as one task, or build it with MPI", err);
}

int world_threads(const Team *team) {
  (void)team;
  return 1;
}

Status world_settle(Team *team, Status status, Error *err) {
  (void)team, (void)err;
  return status;
}

void world_dismiss(Team *team, Status status) {
  (void)team, (void)status;
}
