/* From a file's triangles to a surface with a definite inside. */
#pragma once

#include "base/error.h"
#include "base/messages.h"
#include "geometry/mesh/surface.h"

typedef struct {
  double volume; /* the sum over bodies less cavities; 0 if the cuts at the box leave it unknown */
  bool closed;   /* the file had no opening wider than a crack */
} Enclosure;

/* Welds, winds and closes a tidy surface whose tolerance is set, and tells the user what that took. Refuses
 * one that encloses nothing. `name` is for messages. */
Status repair_surface(Surface *surface, const char *name, Enclosure *enclosure, Messages *messages,
                      Error *err);
