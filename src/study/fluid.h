/* The fluid's viscosity and density. */
#pragma once

#include "base/error.h"

typedef enum { FLUID_WATER, FLUID_AIR } FluidKind;

/* A viscosity or density that is not 0 replaces the kind's own. */
typedef struct {
  FluidKind kind;
  double temperature_k;
  double viscosity_pa_s, density_kg_m3;
} FluidOptions;

/* Water at 20 C. */
FluidOptions fluid_defaults(void);

typedef struct {
  char name[64];
  double viscosity_pa_s, density_kg_m3;
} Fluid;

/* At atmospheric pressure. Refuses a temperature outside the range of a formula that it needs. */
Status fluid_resolve(const FluidOptions *options, Fluid *fluid, Error *err);
