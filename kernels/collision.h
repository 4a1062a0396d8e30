/* Collisions. They know nothing of memory layout. Each returns the node's physical moments, whose momentum
 * includes half a step of the force. */
#pragma once

#include "kernels/d3q19.h"

/* A relaxation time tau appears here as its excess, tau - 1/2, which keeps its digits at low viscosity. */
typedef struct {
  double shear;  /* the excess of the shear stress: 3 nu */
  double lambda; /* the product of that and the excess of the odd moments; it places the walls */
  double force[3];
  double sponge;          /* the excess that is added for each level of a node's sponge */
  double compressibility; /* 0, or 1 for the equilibrium of an isothermal gas, where momentum is rho u */
  /* For the multiple-relaxation-time collision only. The times are no shorter than these: */
  double least_bulk, least_ghost;
  double most_odd;    /* and the excess of the odd moments is no more than this, whatever lambda is */
  double smagorinsky; /* the constant of the eddy viscosity, or 0 */
} Relaxation;

/* A symmetric tensor. `shear[a]` is the entry that lies off axis a. */
typedef struct {
  real normal[3], shear[3];
} Tensor;

/* The population of direction i, not 0, in a set with second moment P and no mass or momentum. Its fourth
 * moments are those of the Maxwellian, which keeps secondary flows out of ducts (Bauer, Silva and Ruede
 * 2020). */
PORTABLE real tensor_lift(int i, const Tensor *p) {
  real sum = EMPTY_SUM;
  if (!lattice_has(i)) return 0;
  if (DIMENSIONS == 2 && i <= AXIAL_DIRECTIONS)
    return (2 * p->normal[i <= 2 ? 0 : 1] - p->normal[i <= 2 ? 1 : 0]) * (real)(1.0 / 6);
  UNROLL
  for (int a = 0; a < 3; a++) {
    const int c = lattice_c(i, a) * lattice_c(i, a),
              across = lattice_c(i, (a + 1) % 3) * lattice_c(i, (a + 2) % 3);
    if (i <= AXIAL_DIRECTIONS) sum = add_signed(sum, 2 * c - 1, p->normal[a] * (real)(1.0 / 6));
    else sum = add_signed(add_signed(sum, c, p->normal[a] * (real)(1.0 / 12)), across, p->shear[a] / 4);
  }
  return sum;
}

/* The second moment of the populations, less the pressure. */
PORTABLE Tensor tensor_of(const real f[Q], real density) {
  Tensor p;
  UNROLL
  for (int a = 0; a < 3; a++) {
    p.normal[a] = density * (real)(-1.0 / 3);
    p.shear[a] = EMPTY_SUM;
    UNROLL
    for (int i = 1; i < Q; i += 2) {
      if (!lattice_has(i)) continue;
      p.normal[a] = add_signed(p.normal[a], lattice_c(i, a) * lattice_c(i, a), f[i] + f[i + 1]);
      p.shear[a] =
          add_signed(p.shear[a], lattice_c(i, (a + 1) % 3) * lattice_c(i, (a + 2) % 3), f[i] + f[i + 1]);
    }
  }
  return p;
}

/* `scale` times the flux of momentum that the stress relaxes towards: u u in the incompressible equilibrium
 * of He and Luo (1997) or rho u u in the compressible one, with the force's share after Guo et al. (2002). */
PORTABLE Tensor tensor_flux(Moments m, const Relaxation *r, real excess, real scale) {
  real u[3], pushed[3];
  scale /= 1 + (real)r->compressibility * m.density;
  UNROLL
  for (int a = 0; a < 3; a++) {
    u[a] = scale * m.momentum[a];
    pushed[a] = m.momentum[a] + 2 * excess * (real)r->force[a];
  }
  Tensor p;
  UNROLL
  for (int a = 0; a < 3; a++) {
    p.normal[a] = u[a] * pushed[a];
    p.shear[a] = (u[(a + 1) % 3] * pushed[(a + 2) % 3] + u[(a + 2) % 3] * pushed[(a + 1) % 3]) / 2;
  }
  return p;
}

PORTABLE real rate_of(real excess) {
  return 1 / (excess + (real)0.5);
}

PORTABLE Moments physical_moments(const real f[Q], const Relaxation *r) {
  Moments m = lattice_moments(f);
  UNROLL
  for (int a = 0; a < DIMENSIONS; a++) m.momentum[a] += (real)r->force[a] / 2;
  return m;
}

/* What every collision does: relaxes the even and the odd half of each pair of populations towards density
 * and momentum, applies the force, and adds the second moment `gain`, if there is one. */
PORTABLE void relax(real f[Q], Moments m, const Relaxation *r, real even_rate, real odd_rate,
                    const Tensor *gain) {
  real driven[3];
  UNROLL
  for (int a = 0; a < 3; a++) driven[a] = odd_rate * m.momentum[a] + (1 - odd_rate / 2) * (real)r->force[a];
  real lost = EMPTY_SUM;
  UNROLL
  for (int i = 1; i < Q; i += 2) {
    if (!lattice_has(i)) continue;
    real even = even_rate * ((f[i] + f[i + 1]) / 2 - lattice_weight(i) * m.density);
    if (gain) even -= tensor_lift(i, gain);
    const real odd = odd_rate / 2 * (f[i] - f[i + 1]) - lattice_momentum_share(i) * lattice_dot(i, driven);
    f[i] -= even + odd;
    f[i + 1] -= even - odd;
    lost += even;
  }
  /* Mass is conserved by construction. Relaxing f[0] with rounded weights would leak it steadily. */
  f[0] += 2 * lost;
}

/* The odd moments' rate that goes with the shear stress's excess. */
PORTABLE real odd_rate_of(const Relaxation *r, real excess) {
  return excess / ((real)r->lambda + excess / 2);
}

/* Two relaxation times (Ginzburg et al. 2008). It is BGK where lambda is the square of the shear stress's
 * excess. */
PORTABLE Moments collide_trt(real f[Q], const Relaxation *r, real sponge) {
  const Moments m = physical_moments(f, r);
  const real excess = (real)r->shear + (real)r->sponge * sponge, rate = rate_of(excess);
  const Tensor gain = tensor_flux(m, r, excess, rate);
  relax(f, m, r, rate, odd_rate_of(r, excess), &gain);
  return m;
}

/* Separate times for the shear stress, the bulk stress, the odd moments and the remaining even ones
 * ("ghosts"). With a time of 1 for all but the shear stress, it is the regularised collision (Latt and
 * Chopard 2006). */
PORTABLE Moments collide_mrt(real f[Q], const Relaxation *r, real sponge) {
  const Moments m = physical_moments(f, r);
  const real laminar = (real)r->shear + (real)r->sponge * sponge;
  const Tensor whole = tensor_of(f, m.density), flux = tensor_flux(m, r, laminar, 1);
  Tensor stress;
  real mean = 0, squared = 0;
  UNROLL
  for (int a = 0; a < DIMENSIONS; a++)
    mean += (stress.normal[a] = whole.normal[a] - flux.normal[a]) * (real)(1.0 / DIMENSIONS);
  UNROLL
  for (int a = 0; a < 3; a++) {
    stress.normal[a] = a < DIMENSIONS ? stress.normal[a] - mean : 0;
    stress.shear[a] = whole.shear[a] - flux.shear[a];
    squared += stress.normal[a] * stress.normal[a] + 2 * stress.shear[a] * stress.shear[a];
  }
  /* The strain follows from the stress and the viscosity, which depends on it: a quadratic (Hou et al. 1996).
   */
  const real tau = laminar + (real)0.5, constant = (real)r->smagorinsky;
  const real eddy = 9 * constant * constant * real_sqrt(2 * squared);
  const real rate = rate_of(laminar + eddy / (tau + real_sqrt(tau * tau + 2 * eddy)));
  const real ghost_rate = rate_of(real_max(laminar, (real)r->least_ghost));
  const real bulk = rate_of(real_max(laminar, (real)r->least_bulk)) * mean;
  Tensor gain;
  UNROLL
  for (int a = 0; a < 3; a++) {
    gain.normal[a] = ghost_rate * whole.normal[a] - rate * stress.normal[a] - bulk;
    gain.shear[a] = ghost_rate * whole.shear[a] - rate * stress.shear[a];
  }
  relax(f, m, r, ghost_rate, real_max(rate_of((real)r->most_odd), odd_rate_of(r, laminar)), &gain);
  return m;
}
