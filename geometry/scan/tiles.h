/* Cleans a whole scan, block by block. The blocks lie in the same places however many ranks and threads there
 * are, and so the levels are the same. Both functions are collective. */
#pragma once

#include "geometry/byte_volume.h"
#include "geometry/scan/clean.h"

/* A byte of b stands for a grey of 1/2 + b / GREY_UNIT, from 0 in the solid to 1 in the pores. */
enum { GREY_UNIT = 128 };

/* Each fills the `levels`, which are as large as their source. `shift` is taken off each one. */
Status tiles_clean_greys(const ByteVolume *greys, Imaging imaging, double shift, ByteVolume *levels,
                         Error *err);
Status tiles_clean_mask(const Mask *pore, ByteVolume *levels, Error *err);
