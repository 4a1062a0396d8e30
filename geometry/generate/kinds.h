/* The field of each kind of sample. */
#ifndef PERMEA_GENERATE_KINDS_H
#define PERMEA_GENERATE_KINDS_H

#include "geometry/generate/field.h"
#include "geometry/generate/generate.h"

typedef struct {
  Field field;
  Grid voxels; /* in the field's unit of length */
  GenerateReport report;
} Sample;

/* `options` have been checked, and `sample` is zeroed. The caller frees field.segments, on failure too. */
Status sample_build(const GenerateOptions *options, Sample *sample, Notices *notices, Error *err);

#endif
