/* Where a volume's pages lie. Each format's opener fills this in, and one of three readers follows it. */
#ifndef PERMEA_IO_VOLUME_SOURCE_H
#define PERMEA_IO_VOLUME_SOURCE_H

#include "io/paths.h"
#include "io/volume.h"

/* Pages that follow one another with nothing between them. */
typedef struct {
  int64_t offset;      /* of the samples, or of their compressed stream, in each file */
  bool at_end;         /* the samples end the file, whatever precedes them */
  bool compressed;     /* gzip or zlib */
  int64_t skip;        /* bytes before the samples, once decompressed */
  int64_t spare_bytes; /* how many may follow the samples */
  Endian endian;
} FlatLayout;

struct Volume {
  VolumeInfo info;
  const VolumeArray *array; /* NULL for files */
  char **files;             /* one that holds every page, or one for each page */
  int64_t file_count, file_capacity;
  bool is_flat; /* otherwise the files are read through libtiff */
  FlatLayout flat;
  uint64_t *directories; /* the offset of each page of a TIFF stack; NULL for a folder */
};

Status volume_add_file(Volume *volume, const char *path, Error *err);

/* Sets the page size, type, format and voxel size of a folder from its first file. */
Status tiff_describe_slices(Volume *volume, Messages *messages, Error *err);

/* The openers. On failure the caller still releases the volume. */
Status tiff_stack_open(Volume *volume, const char *path, Messages *messages, Error *err);
Status tiff_folder_open(Volume *volume, const char *path, Messages *messages, Error *err);
Status metaimage_open(Volume *volume, const char *path, Error *err);
Status nrrd_open(Volume *volume, const char *path, Error *err);

#endif
