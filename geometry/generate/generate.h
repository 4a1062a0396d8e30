/* Seeded samples that are periodic on all three axes. No result depends on the number of threads. */
#ifndef PERMEA_GEOMETRY_GENERATE_H
#define PERMEA_GEOMETRY_GENERATE_H

#include "base/messages.h"
#include "geometry/generate/options.h"
#include "geometry/mask.h"
#include "geometry/shape.h"
#include "io/stl.h"

/* The names that users type, in the order of the enums and ended by NULL. */
extern const char *const SAMPLE_KIND_NAMES[SAMPLE_KIND_COUNT + 1];
extern const char *const PACKING_NAMES[PACKING_COUNT + 1];

/* Seed 1, simple cubic packing, and nothing else given. */
GenerateOptions generate_defaults(SampleKind kind);

/* Refuses options that are missing, out of range or of no use to the kind. The functions below do so too. */
Status generate_check(const GenerateOptions *options, Error *err);

/* On success the caller releases *out with mask_destroy. */
Status generate_mask(const GenerateOptions *options, Mask **out, GenerateInfo *info, Messages *messages,
                     Error *err);

/* The same sample on voxels that are `refine` times finer, and its true surface. The caller releases *out and
 * *shape, after a failure too. */
Status generate_shaped(const GenerateOptions *options, int refine, Mask **out, Shape *shape,
                       GenerateInfo *info, Messages *messages, Error *err);

/* The closed surface of the same sample's solid, cut at the box, in units of `unit_m` metres. */
Status generate_surface(const GenerateOptions *options, double unit_m, TriangleSink sink, GenerateInfo *info,
                        Messages *messages, Error *err);

#endif
