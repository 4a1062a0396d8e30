#include "base/box.h"

#include <inttypes.h>

Status box_resolve_as(const char *option, Box request, const int64_t size[3], Box *out, Error *err) {
  for (int axis = 0; axis < 3; axis++) {
    if (request.end[axis] == BOX_TO_END) request.end[axis] = size[axis];
    const int64_t begin = request.begin[axis], end = request.end[axis];
    if (begin < 0 || begin >= end || end > size[axis])
      return error_set(err, STATUS_INPUT,
                       "%s %" PRId64 ":%" PRId64 " along %c is %s; keep it within 0:%" PRId64 ",0:%" PRId64
                       ",0:%" PRId64 " (x, y, z; ranges exclude their end)",
                       option, begin, end, "xyz"[axis],
                       begin < 0 || begin >= size[axis] || end > size[axis] ? "outside the image" : "empty",
                       size[0], size[1], size[2]);
  }
  *out = request;
  return STATUS_OK;
}
