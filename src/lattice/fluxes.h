/* From the velocities at the nodes to the flow through each face between them. */
#pragma once

#include "base/progress.h"
#include "src/lattice/face_fluxes.h"

/* Walls let nothing through, and each voxel passes on very nearly what it takes in. Collective. */
Status fluxes_build(const Field *field, Fluxes *fluxes, Progress progress, Error *err);
void fluxes_release(Fluxes *fluxes);
