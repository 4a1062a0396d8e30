#include "geometry/mesh/repair.h"

#include <stdlib.h>

#include "geometry/mesh/holes.h"
#include "geometry/mesh/inside.h"
#include "geometry/mesh/weld.h"

/* As shares of the mesh's area. The length of the summed area vector is 1 for a flat sheet, 0.64 for half a
 * tube, 0.5 for a bowl and 0 for a closed surface. Holes come to 1 for loose triangles. */
#define SHEET_SHARE 0.6
#define SOUP_SHARE 0.5
#define DOUBTFUL_HOLE_SHARE 0.01

static Status no_inside(const char *name, const char *reason, Error *err) {
  return error_set(err, STATUS_INPUT, "%s has no inside: %s; export it as a closed solid", name, reason);
}

/* Matches the edges, after welding if any are open. *welded counts the sides that so found a partner. */
static Status connect(Surface *surface, const char *name, Edges *edges, int64_t *welded, Error *err) {
  TRY(edges_match(&surface->triangles, edges, err));
  bool moved = false;
  if (edges->lone > 0) TRY(weld_cracks(surface, edges, &moved, err));
  if (!moved) return STATUS_OK;
  const int64_t lone = edges->lone, sides = edges->sides;
  edges_release(edges);
  surface_tidy(surface);
  if (surface->given == 0) return no_inside(name, "its triangles are no larger than round-off", err);
  TRY(edges_match(&surface->triangles, edges, err));
  *welded = lone - edges->lone - (sides - edges->sides);
  return STATUS_OK;
}

static Status close_surface(Surface *surface, const char *name, HoleCounts *openings, Messages *messages,
                            Error *err) {
  Edges edges = {0};
  Border border = {0};
  int64_t welded = 0, reversed = 0;
  Status status = connect(surface, name, &edges, &welded, err);
  if (status == STATUS_OK) status = orient_surface(surface, &edges, &border, &reversed, err);
  edges_release(&edges);
  if (status == STATUS_OK) status = holes_close(surface, &border, openings, err);
  free(border.items);
  TRY(status);
  surface_number_shells(surface);
  if (welded > 0 || (openings->cracks > 0 && openings->cuts == 0))
    messages_add(messages, MESSAGE_MESH_CRACKS_CLOSED);
  if (reversed > 0) messages_add(messages, MESSAGE_MESH_TRIANGLES_TURNED, reversed, reversed == 1 ? "" : "s");
  return STATUS_OK;
}

/* Refuses a mesh that is mostly opening, and reports the holes of any other. Sets *area to the file's. */
static Status judge_openings(const Surface *surface, const char *name, const HoleCounts *openings,
                             double *area, Messages *messages, Error *err) {
  double total = 0, sum[3] = {0, 0, 0};
#pragma omp parallel for reduction(+ : total, sum[:3])
  for (int64_t i = 0; i < surface->given; i++) {
    const Vector normal = area_vector(&surface->triangles.items[i]);
    total += vector_length(normal);
    for (int axis = 0; axis < 3; axis++) sum[axis] += normal.at[axis];
  }
  *area = total;
  const Vector box = surface_extent(surface);
  if (!(box.at[0] * box.at[1] * box.at[2] > 0) ||
      vector_length((Vector){{sum[0], sum[1], sum[2]}}) >= SHEET_SHARE * total)
    return no_inside(name, "it is an open sheet", err);
  const double share = openings->hole_area / total;
  if (share > SOUP_SHARE) return no_inside(name, "it consists of loose triangles or open sheets", err);
  if (openings->holes > 0)
    messages_add(messages,
                 MESSAGE_MESH_HOLES_PATCHED(share > DOUBTFUL_HOLE_SHARE ? LEVEL_WARNING : LEVEL_NOTICE),
                 openings->holes, openings->holes == 1 ? "" : "s", 100 * share);
  return STATUS_OK;
}

Status repair_surface(Surface *surface, const char *name, Enclosure *enclosure, Messages *messages,
                      Error *err) {
  HoleCounts openings = {0};
  double area = 0;
  TRY(close_surface(surface, name, &openings, messages, err));
  TRY(judge_openings(surface, name, &openings, &area, messages, err));
  *enclosure = (Enclosure){.closed = openings.holes + openings.cuts == 0};
  if (openings.cuts > 0) {
    bool found = false;
    TRY(inside_find_base(surface, &found, err));
    if (!found) return no_inside(name, "it is an open sheet", err);
    messages_add(messages, MESSAGE_MESH_OPENINGS_CAPPED, openings.cuts, openings.cuts == 1 ? "" : "s");
  }
  if (surface->wrapped || surface->base_winding != 0) return STATUS_OK;
  int64_t turned = 0;
  TRY(inside_orient_shells(surface, &turned, &enclosure->volume, err));
  if (fabs(enclosure->volume) <= 1e-7 * area * surface_longest_side(surface))
    return no_inside(name, "its surfaces enclose no volume", err);
  if (turned > 0)
    messages_add(messages, MESSAGE_MESH_SHELLS_TURNED, turned, surface->shells, turned == 1 ? "was" : "were");
  return STATUS_OK;
}
