/* A .vol file of bare samples, and the .vgi or .pcr that describes it. */
#pragma once

#include "io/volume/source.h"

/* Whether a .vgi or .pcr of the same name lies beside the file. */
bool vol_has_header(const char *path);

/* Takes the path of either. */
Status vol_open(Volume *volume, const char *path, Error *err);
