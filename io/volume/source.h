/* Where a volume's slices lie. Each format's opener fills this in, and one of the readers follows it. */
#pragma once

#include "base/messages.h"
#include "io/paths.h"
#include "io/volume/info.h"

/* Slices that follow one another with nothing between them. */
typedef struct {
  int64_t offset;      /* of the samples, or of their compressed stream, in each file */
  bool at_end;         /* the samples end the file, whatever precedes them */
  bool compressed;     /* gzip or zlib, unless there are runs */
  int64_t run_bytes;   /* the length of a stream in Amira's run-length code; or 0 */
  int64_t skip;        /* bytes before the samples, once decompressed */
  int64_t spare_bytes; /* how many may follow the samples */
  int bits;            /* the low bits of a sample that hold its value; 0 for all */
  Endian endian;
} FlatLayout;

/* Where a slice's directory lies in a TIFF, and how many precede it. */
typedef struct {
  uint64_t offset;
  int64_t number;
} TiffPlace;

/* What gives a slice's values and axes their meaning. All slices must agree on them. */
typedef struct {
  bool min_is_white;
  uint16_t orientation;
  uint32_t palette; /* a checksum; 0 for none, or for the plain ramp of greys */
} SliceLook;

struct Volume {
  VolumeInfo info;
  enum { READ_TIFF, READ_FLAT, READ_PICTURE, READ_HDF5, READ_ARRAY } reader;
  char **files; /* one that holds every slice, or one for each slice */
  int64_t file_count, file_capacity;
  char *scanner_header; /* the file beside them that describes them; or NULL */
  FlatLayout flat;
  int64_t *starts;        /* of each flat slice in its file, if they do not lie end to end; or NULL */
  TiffPlace *directories; /* one for each page of a TIFF stack; NULL for a folder */
  bool slices_are_planes; /* of the stack's one directory */
  SliceLook look;         /* of the first slice */
  const char *codec;      /* of the first picture */
  struct Dataset *dataset;
  VolumeArray array;
  void *mapping; /* of the file that holds the array; or NULL */
  size_t mapped_bytes;
};

Status volume_add_file(Volume *volume, const char *path, Error *err);

/* Refuses a size that is out of range. `authority` is what stated it, for messages. */
Status volume_check_size(const Volume *volume, const char *authority, Error *err);

/* Records the voxel's edges. Without those along x and y, it records the spacings as having no unit. */
void volume_set_spacing(VolumeInfo *info, const double spacing[3], const double edges_m[3],
                        const char *origin);

/* The same for spacings in one unit, which is 0 if unknown, from a format that must state some spacing and
 * has 1 for its default. */
void volume_set_scale(VolumeInfo *info, const double spacing[3], double unit_m, const char *origin);

/* No calibration if the line changes nothing. */
Calibration calibration_line(double offset, double slope);

/* Both set the slice size, type, format and voxel size of a folder from its first file. The others are
 * held against that as they are read. */
Status tiff_describe_slices(Volume *volume, Messages *messages, Error *err);
Status picture_describe_slices(Volume *volume, Messages *messages, Error *err);

/* The openers. On failure the caller still releases the volume. */
Status folder_open(Volume *volume, const char *path, Messages *messages, Error *err);
Status tiff_stack_open(Volume *volume, const char *path, Messages *messages, Error *err);
Status metaimage_open(Volume *volume, const char *path, Messages *messages, Error *err);
Status nrrd_open(Volume *volume, const char *path, Error *err);
Status amira_open(Volume *volume, const char *path, Error *err);
Status npy_open(Volume *volume, const char *path, Error *err);
/* Of the files that the volume already lists. */
Status dicom_open(Volume *volume, const char *path, Messages *messages, Error *err);
