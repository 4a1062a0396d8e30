/* What a scanner writes beside its reconstruction: SkyScan's _rec.log, Nikon's .xtekct, the .pcr of phoenix
 * datos|x, and the .vgi of VGStudio. */
#pragma once

#include "io/volume/source.h"

typedef enum { SCANNER_NONE, SCANNER_SKYSCAN, SCANNER_NIKON, SCANNER_PHOENIX, SCANNER_VGI } ScannerKind;

/* A number that the file does not give is 0. */
typedef struct {
  ScannerKind kind;
  char name[NAME_MAX + 1];
  bool doubtful; /* a log that is not named as a reconstruction's: the acquisition's, or any program's */
  Error problem; /* why it gives no voxel size; or empty */
  int64_t size[3], projections;
  double spacing[3], unit_m;
  /* SkyScan's slices are named by a prefix, their number and an extension. */
  char prefix[NAME_MAX + 1], extension[8];
  int64_t first, last, step;
} ScannerHeader;

/* How a .vgi or .pcr says that its samples are stored. */
typedef struct {
  char name[NAME_MAX + 1]; /* of their file, without its folder; or empty */
  int64_t size[3];
  ScalarType type;
  FlatLayout flat;
} ScannerData;

ScannerKind scanner_kind(const char *name);

/* A fault in the file goes to scanner->problem, since --voxel-size can make up for it. */
Status scanner_header_read(const char *path, ScannerKind kind, ScannerHeader *scanner, Error *err);

Status scanner_data_read(const char *path, ScannerKind kind, ScannerData *data, Error *err);

/* How surely the header takes a file for one of its slices: 1 by its name, and 2 by its extension too. */
int scanner_claim(const ScannerHeader *scanner, const char *name);
