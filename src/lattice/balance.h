/* Brings what enters each voxel closer to what leaves it. */
#pragma once

#include "src/lattice/face_fluxes.h"

/* Balances each node of a slice once. It also changes the faces to the next slice. */
void balance_slice(const Fluxes *fluxes, int z);
