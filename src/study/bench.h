/* The rate of the step kernel, beside what the memory can deliver. */
#pragma once

#include "src/solver/flow.h"
#include "src/study/sample.h"

typedef struct {
  int64_t nodes;
  double mflups;           /* million fluid updates a second, boundary pass included */
  double bytes_per_update; /* the least that an update must move */
  double copy_gb_s;        /* of a large copy on the same back end, counting bytes read and written */
  /* Of the rank that has most: */
  int64_t rank_nodes;
  int64_t halo_bytes; /* that it sends in a step */
} Bench;

/* Times creeping flow for COLLISION_AUTO, and otherwise flow with inertia. Each rate is the median of several
 * timings. */
Status bench_measure(Backend *backend, const Sample *sample, Faces faces, Precision precision,
                     Collision collision, Bench *bench, Error *err);
