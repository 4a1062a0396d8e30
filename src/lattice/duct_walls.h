/* The true walls of a duct: those of its sample, and the cylinder of a round duct. */
#pragma once

#include "src/lattice/duct.h"
#include "src/lattice/lattice.h"

/* lattice_create, for duct->fluid or duct->open. */
Status duct_create_lattice(Backend *backend, const Duct *duct, const Mask *fluid, Faces faces,
                           Storage storage, Lattice **out, Error *err);
