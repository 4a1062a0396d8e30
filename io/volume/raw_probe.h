/* Settles from a raw file's values what its name leaves open. Read rightly, neighbours in a scan are alike.
 */
#pragma once

#include "io/volume/source.h"

/* Sets the byte order if it is unstated, or refuses if the values do not show it. With `doubt_shape`, it also
 * refuses a shape that the values show to be z, y, x. */
Status raw_probe(Volume *volume, bool doubt_shape, Messages *messages, Error *err);
