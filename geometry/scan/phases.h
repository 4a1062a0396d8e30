/* Measures a scan from itself: the grey values of pore and solid, the blur and the noise. See
 * docs/method/scans.md. */
#pragma once

#include "geometry/scan/greys.h"
#include "geometry/scan/scan.h"

/* The pores are the darker phase, unless `invert`. The windows' values are overwritten. */
Status phases_measure(Windows *windows, bool invert, Phases *phases, Error *err);
