/* Streamlines as a file for ParaView. */
#pragma once

#include "src/output/streamlines.h"

/* Writes a .vtp file of all that did not return to the inlet. A line that goes round a periodic side is cut
 * into several cells. */
Status lines_file_write(const Streamlines *lines, const char *path, Error *err);
