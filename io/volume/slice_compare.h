/* Holds each page of a stack, or slice of a folder, against the first. */
#pragma once

#include "io/volume/source.h"

/* Refuses slice z if it differs from the volume in size, type or look. */
Status slice_check(const Volume *volume, int64_t width, int64_t height, const char *stored, SliceLook look,
                   int64_t z, Error *err);

/* The error for a slice that is unlike the first; `difference` completes "page 3 ...". */
Status slice_refuse(const Volume *volume, int64_t z, const char *difference, Error *err);
