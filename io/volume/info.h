/* What a volume holds, as its file or its caller describes it. */
#pragma once

#include "base/box.h"
#include "io/scalars.h"

typedef enum { ENDIAN_UNSTATED, ENDIAN_LITTLE, ENDIAN_BIG } Endian;

/* What a file leaves for its user to say. All zero for one that describes itself. */
typedef struct {
  int64_t size[3];   /* --raw-shape */
  ScalarType type;   /* --raw-type */
  Endian endian;     /* --raw-endian */
  char dataset[256]; /* --dataset */
} RawLayout;

/* Samples in the caller's memory, which need not be aligned. */
typedef struct {
  const void *first;
  int64_t size[3], strides[3]; /* the second in bytes, of either sign */
  ScalarType type;
  /* A byte that counts as 1 unless it is 0; a SCALAR_UINT16 that holds a float. */
  enum { ARRAY_PLAIN, ARRAY_BOOL, ARRAY_HALF } coding;
  bool swapped; /* the byte order is not the host's */
} VolumeArray;

/* What a viewer shows in place of a stored value: offset + slope * value if it is linear. */
typedef struct {
  enum { CALIBRATION_NONE, CALIBRATION_LINEAR, CALIBRATION_CURVE } kind;
  double offset, slope;
} Calibration;

typedef struct {
  int64_t size[3];
  ScalarType type;   /* as handed over: odd widths such as 12 bits are widened */
  char stored[24];   /* the type in the file, such as "uint12" or "float16" */
  char format[96];   /* such as "TIFF, LZW" or "folder of TIFF slices" */
  double voxel_m[3]; /* 0 along an axis for which the file gives no length, or only a placeholder */
  /* Where voxel_m comes from, such as "ImageJ metadata"; empty if it is all zero. */
  char voxel_origin[54];
  /* Why voxel_m is incomplete, such as "its header gives a spacing of 5 with no unit"; may be empty. */
  char voxel_remark[400];
  double bare_spacing[3];  /* spacings that a header gives with no unit, which still fix the ratios; or 0 */
  Calibration calibration; /* stated by the file, and not applied */
  bool sequential;         /* one compressed stream: only one reader, going forwards, is quick */
} VolumeInfo;

typedef struct Volume Volume;
