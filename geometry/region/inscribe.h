/* The largest upright box, and cylinder along z, within a body. */
#pragma once

#include "geometry/region/cylinder.h"
#include "geometry/region/prism.h"

typedef struct {
  Box box;    /* these two are of the sketch's points */
  Box bounds; /* about the cylinder, or else the same */
  bool is_round;
  Core core;      /* in voxels */
  double corners; /* the share of the sketch's section that lies outside it */
  bool is_whole;  /* false if the body is so unlike its prism that most of it was lost */
} Inscribed;

/* Both lie within `limits` and the prism, and `blur` voxels further in for the cylinder. They shrink on where
 * open space still reaches them, as at a ragged surface. */
void inscribe(const Sketch *sketch, Box limits, const Prism *prism, double blur, Inscribed *found);
