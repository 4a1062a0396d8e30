/* All the processes that a launcher such as mpirun has started: how they join, and how they end together. */
#pragma once

#include "base/comm.h"

/* Ends the process from within a wait. `failure`, unless it is NULL, is for this rank to tell; the callee
 * then calls world_dismiss. */
typedef void Leave(Comm *comm, Status status, const Error *failure);

/* *comm is NULL, and MPI is left alone, unless a launcher started this process as one of several. */
Status world_join(Leave *leave, Comm **comm, Error *err);

/* The threads that suit this rank, given the others on the same processors. */
int world_threads(const Comm *comm);

/* Hands this rank's outcome to the leader, on which alone it returns: with its own failure, or else with the
 * first that it hears of. */
Status world_settle(Comm *comm, Status status, Error *err);

/* For the leader, once it has said everything: lets the others exit with this status, and ends the
 * communicator. */
void world_dismiss(Comm *comm, Status status);
