/* Joins the clusters of the ranks' slabs. Only those that touch a cut are made known to other ranks. */
#pragma once

#include "geometry/labels.h"

/* Gives each root of this rank's forest the marks of its cluster in the whole volume. With `wraps`, the last
 * slice meets the first. `axis` is that of the flow. Collective. */
Status seams_join(Labels *labels, bool wraps, int axis, Error *err);
