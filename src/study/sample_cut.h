/* Where a sample lies in its input. A scan is cut as it is read, and other sources once they are made. */
#pragma once

#include "src/study/sample.h"

/* Of a mesh or a generated sample, whose medium is so many times finer than the voxels that --crop counts.
 * Collective. */
Status sample_cut_medium(Sample *sample, const ScanOptions *options, int fineness, Messages *messages,
                         Error *err);

/* Sets its frame and origin from its cut and its size. */
void sample_place(Sample *sample);
