/* Any bytes give either finite triangles, no more than they could hold, or a message. */
#include <math.h>
#include <stdlib.h>

#include "io/stl_read.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  Triangles triangles;
  Error err = {""};
  if (stl_parse(bytes, length, "input", &triangles, &err) != STATUS_OK) {
    if (triangles.items || !err.message[0]) abort();
    return 0;
  }
  if ((size_t)triangles.count > length / STL_RECORD_BYTES) abort();
  for (int64_t i = 0; i < triangles.count; i++)
    for (int k = 0; k < 9; k++)
      if (!isfinite(triangles.items[i].corner[k / 3][k % 3])) abort();
  free(triangles.items);
  return 0;
}
