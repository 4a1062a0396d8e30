/* A file of bare samples, which the options or its name describe. */
#pragma once

#include "io/volume/source.h"

/* What a name such as berea_400x400x400_uint16_be.raw states. A part that it lacks, or gives twice, is zero.
 */
RawLayout raw_layout_of_name(const char *name);

/* `given` outweighs the name. The file has `bytes`. */
Status raw_open(Volume *volume, const char *path, RawLayout given, int64_t bytes, bool gzip,
                Messages *messages, Error *err);
