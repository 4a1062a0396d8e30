/* The world of a program that was built without MPI. */
#include "src/ranks/launch.h"
#include "src/ranks/world.h"

Status world_join(Leave *leave, Comm **comm, Error *err) {
  (void)leave;
  *comm = NULL;
  const Launch launch = launch_detect();
  if (!launch.variable || launch.perhaps_alone) return STATUS_OK;
  return launch_refuse(launch, "this program was built without MPI",
                       "start it without mpirun or as one task, or build it with MPI", err);
}

int world_threads(const Comm *comm) {
  (void)comm;
  return 1;
}

Status world_settle(Comm *comm, Status status, Error *err) {
  (void)comm, (void)err;
  return status;
}

void world_dismiss(Comm *comm, Status status) {
  (void)comm, (void)status;
}
