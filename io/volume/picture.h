/* Slices saved as BMP, PNG or JPEG, one to a file. */
#pragma once

#include "io/volume/source.h"

enum { PICTURE_MAGIC_BYTES = 18 };

bool picture_has_magic(const char start[PICTURE_MAGIC_BYTES]);

/* As volume_read. */
Status picture_read(const Volume *volume, const Box *box, int64_t z, void *samples, Error *err);
