/* A dataset of an HDF5 file, whose axes are z, y and x. Nothing is read from any other file. */
#pragma once

#include "io/volume/source.h"

/* With an empty `name`, the file must hold just one volume. */
Status hdf5_open(Volume *volume, const char *path, const char *name, Error *err);

/* As volume_read. Threads take turns, and share the decoded chunks. */
Status hdf5_read(const Volume *volume, const Box *box, int64_t z, void *samples, Error *err);

/* Takes NULL. */
void hdf5_close(struct Dataset *dataset);
