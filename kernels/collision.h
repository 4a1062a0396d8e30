/* Collisions. They know nothing of memory layout. */
#ifndef PERMEA_KERNELS_COLLISION_H
#define PERMEA_KERNELS_COLLISION_H

#include "kernels/d3q19.h"

typedef struct {
  double even_rate; /* relaxes stress: 1 / (3 nu + 1/2) */
  double odd_rate;  /* 1 / (Lambda / (3 nu) + 1/2) */
  double force[3];
} Relaxation;

/* Two-relaxation-time collision with a linear equilibrium (Ginzburg et al. 2008): creeping flow. Returns the
 * node's physical moments, whose momentum includes half a step of the force. */
PORTABLE Moments collide_creeping(real f[Q], const Relaxation *r) {
  const real even_rate = (real)r->even_rate, odd_rate = (real)r->odd_rate;
  Moments m = lattice_moments(f);
  real driven[3]; /* the momentum relaxed towards, times the rate, plus the force */
  UNROLL
  for (int axis = 0; axis < 3; axis++) {
    driven[axis] = odd_rate * m.momentum[axis] + (real)r->force[axis];
    m.momentum[axis] += (real)r->force[axis] / 2;
  }
  real lost = EMPTY_SUM;
  UNROLL
  for (int i = 1; i < Q; i += 2) {
    const real even = even_rate * ((f[i] + f[i + 1]) / 2 - lattice_weight(i) * m.density);
    const real odd = odd_rate / 2 * (f[i] - f[i + 1]) - 3 * lattice_weight(i) * lattice_dot(i, driven);
    f[i] -= even + odd;
    f[i + 1] -= even - odd;
    lost += even;
  }
  /* Mass is conserved by construction. Relaxing f[0] with rounded weights would leak it steadily. */
  f[0] += 2 * lost;
  return m;
}

#endif
