/* Where a volume's slices lie. Each format's opener fills this in, and one of three readers follows it. */
#pragma once

#include "base/messages.h"
#include "io/paths.h"
#include "io/volume/info.h"

/* Slices that follow one another with nothing between them. */
typedef struct {
  int64_t offset;      /* of the samples, or of their compressed stream, in each file */
  bool at_end;         /* the samples end the file, whatever precedes them */
  bool compressed;     /* gzip or zlib */
  int64_t skip;        /* bytes before the samples, once decompressed */
  int64_t spare_bytes; /* how many may follow the samples */
  Endian endian;
} FlatLayout;

/* Where a slice's directory lies in a TIFF, and how many precede it. */
typedef struct {
  uint64_t offset;
  int64_t number;
} TiffPlace;

/* The tags that give a TIFF page's values and axes their meaning. All slices must agree on them. */
typedef struct {
  bool min_is_white;
  uint16_t orientation;
  uint32_t palette; /* a checksum; 0 for none, or for the plain ramp of greys */
} TiffLook;

struct Volume {
  VolumeInfo info;
  const VolumeArray *array; /* NULL for files */
  char **files;             /* one that holds every slice, or one for each slice */
  int64_t file_count, file_capacity;
  bool is_flat; /* otherwise the files are read through libtiff */
  FlatLayout flat;
  TiffPlace *directories; /* one for each page of a TIFF stack; NULL for a folder */
  bool slices_are_planes; /* of the stack's one directory */
  TiffLook look;          /* of the first slice */
};

Status volume_add_file(Volume *volume, const char *path, Error *err);

/* No calibration if the line changes nothing. */
Calibration calibration_line(double offset, double slope);

/* Sets the slice size, type, format and voxel size of a folder from its first file. The others are
 * held against that as they are read. */
Status tiff_describe_slices(Volume *volume, Messages *messages, Error *err);

/* The openers. On failure the caller still releases the volume. */
Status tiff_stack_open(Volume *volume, const char *path, Messages *messages, Error *err);
Status tiff_folder_open(Volume *volume, const char *path, Messages *messages, Error *err);
Status metaimage_open(Volume *volume, const char *path, Messages *messages, Error *err);
Status nrrd_open(Volume *volume, const char *path, Error *err);
