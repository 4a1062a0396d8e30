/* The .pvd file through which ParaView steps from one data set to the next. */
#pragma once

#include "base/error.h"

typedef struct {
  double time;
  char file[48]; /* beside the .pvd file; of letters, digits, points and underscores */
} CollectionEntry;

/* Writes the file whole or not at all. */
Status vtk_write_collection(const CollectionEntry *entries, int count, const char *path, Error *err);
