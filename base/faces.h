/* What the flow meets at the faces of the sample's box. */
#pragma once

typedef enum {
  FACE_SEALED,   /* a no-slip wall */
  FACE_PERIODIC, /* joined to the opposite face */
  FACE_MIRROR,   /* free slip */
  FACE_PRESSURE, /* open to the flow, at a uniform pressure; exact, but for creeping flow only */
  FACE_OPEN,     /* a real inlet and outlet, both of fixed pressure */
  FACE_FED,      /* the same with an inlet of fixed velocity */
  FACE_AUTO,     /* sides that are yet to be chosen from the sample */
} Face;

/* A one-slice image has faces across z of its own, whatever the other sides are. */
typedef enum { DEPTH_NONE, DEPTH_WALLED, DEPTH_INFINITE } Depth;

typedef struct {
  int axis;   /* of the flow: 0, 1 or 2 */
  Face ends;  /* the two faces across the axis: any but sealed and mirror */
  Face sides; /* the other four: sealed, periodic or mirror */
  Depth depth;
} Faces;

static inline Face faces_across(Faces faces, int axis) {
  if (axis == faces.axis) return faces.ends;
  if (axis == 2 && faces.depth != DEPTH_NONE)
    return faces.depth == DEPTH_WALLED ? FACE_SEALED : FACE_PERIODIC;
  return faces.sides;
}
