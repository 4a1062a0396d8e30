/* What a checkpoint holds of the studies. */
#ifndef PERMEA_STUDY_SERIALISE_H
#define PERMEA_STUDY_SERIALISE_H

#include "src/solver/serialise.h"
#include "src/study/permeability.h"
#include "src/study/sweep.h"

/* Of a Permeability: its figures, and the values of its field. */
Serialiser serialise_permeability, serialise_permeability_field;

/* Of a Sweep: its warm start. */
Serialiser serialise_warm_start;

/* All that sweep_solve leaves, but for the warm start. */
typedef struct {
  Sweep *sweep;
  Method *method;
  Point *point;
} SolvedPoint;
Serialiser serialise_solved_point;

#endif
