/* Reads the slices of an array in memory. */
#pragma once

#include "io/volume/source.h"

/* Fills in the volume's description. */
Status array_open(Volume *volume, const VolumeArray *array, Error *err);

/* As volume_read. */
void array_read(const VolumeArray *array, const Box *box, int64_t z, void *samples);
