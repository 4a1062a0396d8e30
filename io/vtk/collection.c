#include "io/vtk/collection.h"

#include <stdio.h>

#include "io/atomic_file.h"

Status vtk_write_collection(const CollectionEntry *entries, int count, const char *path, Error *err) {
  AtomicFile atomic;
  FILE *file = NULL;
  TRY(atomic_file_open(&atomic, path, &file, err));
  fputs("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n", file);
  for (const CollectionEntry *entry = entries; entry < entries + count; entry++)
    fprintf(file, "    <DataSet timestep=\"%.8g\" file=\"%s\"/>\n", entry->time, entry->file);
  fputs("  </Collection>\n</VTKFile>\n", file);
  return atomic_file_close(&atomic, file, STATUS_OK, err);
}
