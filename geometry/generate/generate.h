/* Seeded samples that are periodic on all three axes. No result depends on the number of threads. */
#ifndef PERMEA_GEOMETRY_GENERATE_H
#define PERMEA_GEOMETRY_GENERATE_H

#include "base/messages.h"
#include "geometry/mask.h"
#include "geometry/shape.h"

typedef enum {
  SAMPLE_CUBIC_SPHERES,  /* --packing, --cell-size, and --porosity or --diameter */
  SAMPLE_RANDOM_SPHERES, /* --diameter, --porosity */
  SAMPLE_ROCK,           /* --correlation-length, --porosity */
  SAMPLE_KELVIN,         /* --cell-size or --ppi, --porosity */
  SAMPLE_FOAM,           /* --cell-size or --ppi, --porosity */
  SAMPLE_CYLINDERS,      /* --cell-size, and --porosity or --diameter */
  SAMPLE_KIND_COUNT
} SampleKind;

typedef enum { PACKING_SC, PACKING_BCC, PACKING_FCC, PACKING_COUNT } Packing;

/* The names that users type, in the order of the enums and ended by NULL. */
extern const char *const SAMPLE_KIND_NAMES[SAMPLE_KIND_COUNT + 1];
extern const char *const PACKING_NAMES[PACKING_COUNT + 1];

/* A quantity that is NAN was not given. One that the kind needs and lacks, or has no use for, is refused. */
typedef struct {
  SampleKind kind;
  int64_t size[3];      /* --size, in voxels; required */
  double voxel_m;       /* --voxel-size; required */
  double porosity;      /* --porosity */
  uint64_t seed;        /* --seed */
  Packing packing;      /* --packing */
  double cell_m;        /* --cell-size */
  double diameter_m;    /* --diameter, of spheres or cylinders */
  double correlation_m; /* --correlation-length: where the image's autocorrelation falls to 1/e */
  double ppi;           /* --ppi */
  Comm *comm;           /* whose ranks each make a slab of the mask; NULL for an STL file */
} GenerateOptions;

/* Seed 1, simple cubic packing, and nothing else given. */
GenerateOptions generate_defaults(SampleKind kind);

/* Refuses options that are missing, out of range or of no use to the kind. The functions below do so too. */
Status generate_check(const GenerateOptions *options, Error *err);

/* What was made. A member that does not apply to the kind is 0. */
typedef struct {
  double porosity;   /* of the voxels */
  int64_t count;     /* spheres, or foam cells, in the box */
  double cell_m;     /* the cubic cell's side, or the size of a foam cell */
  double diameter_m; /* of spheres or struts */
  int64_t triangles; /* from generate_stl */
} GenerateInfo;

/* On success the caller releases *out with mask_destroy. */
Status generate_mask(const GenerateOptions *options, Mask **out, GenerateInfo *info, Messages *messages,
                     Error *err);

/* The same sample on voxels that are `refine` times finer, and its true surface. The caller releases *out and
 * *shape, after a failure too. */
Status generate_shaped(const GenerateOptions *options, int refine, Mask **out, Shape *shape,
                       GenerateInfo *info, Messages *messages, Error *err);

/* Writes the same sample's solid as a closed binary STL file, cut at the box, with coordinates from 0 in
 * units of `unit_m` metres. The file is written whole or not at all. */
Status generate_stl(const GenerateOptions *options, const char *path, double unit_m, GenerateInfo *info,
                    Messages *messages, Error *err);

#endif
