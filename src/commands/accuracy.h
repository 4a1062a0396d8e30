/* What a permeability run adds to its first solve: finer grids, diffusion and the tensor. */
#pragma once

#include "src/job/prepare.h"
#include "src/study/finer_grids.h"

typedef struct {
  Extrapolation extrapolation;
  int factor; /* of the grid that resolves a true surface */
  /* A failure of --extrapolate waits until the first answer is written. */
  Status status;
  Error error;
} FinerSolves;

/* Makes the finer solves along an axis, which may change the result's best value. */
Status accuracy_refine(Job *job, const Setup *setup, const PermeabilityRequest *request, Permeability *result,
                       FinerSolves *finer, Error *err);
Status accuracy_describe(Job *job, const Sample *sample, const PermeabilityRequest *request,
                         const Permeability *result, const FinerSolves *finer, Error *err);

/* From the results along the first `count` axes. It adds nothing unless all are answers. */
Status accuracy_tensor(Job *job, const Sample *sample, const Permeability *results, int count, Error *err);
