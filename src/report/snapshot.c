#include "src/report/snapshot.h"

#include <math.h>
#include <stdlib.h>

#include "src/lattice/numbering.h"

/* This rank's part of the field. Positions are in the whole volume. */
typedef struct {
  const Mask *pore, *fluid;
  const Field *field;
  Range slices;
  Grid grid;
} Walk;

static double pressure_pa(const Walk *walk, int64_t node, const int64_t at[3]) {
  const Field *field = walk->field;
  return field->values ? field_pressure_pa(field, field->values[node], (double)at[field->faces.axis] + 0.5)
                       : 0;
}

static Pixel read_voxel(const Walk *walk, const int64_t at[3]) {
  const Field *field = walk->field;
  const int64_t slice = at[2] - walk->slices.begin;
  if (!mask_get(walk->fluid, at[0], at[1], slice))
    return (Pixel){mask_get(walk->pore, at[0], at[1], slice) ? VOXEL_IDLE : VOXEL_SOLID, 0, 0};
  if (!field->values) return (Pixel){VOXEL_FLOWING, 0, 0};
  const int64_t node = grid_rank(&walk->grid, (Voxel){{(int)at[0], (int)at[1], (int)slice}});
  const float *velocity = field->values + field->nodes + node;
  const double speed = hypotf(velocity[0], hypotf(velocity[field->nodes], velocity[2 * field->nodes]));
  return (Pixel){VOXEL_FLOWING, field->velocity_m_s * speed, pressure_pa(walk, node, at)};
}

/* Adds a row of voxels, whose nodes start at `node`, to the planes across the flow. Returns the next node. */
static int64_t sum_row(const Walk *walk, int64_t y, int64_t z, int64_t node, PlaneSums *planes) {
  const uint64_t *pores = mask_row(walk->pore, y, z - walk->slices.begin),
                 *nodes = mask_row(walk->fluid, y, z - walk->slices.begin);
  for (int64_t word = 0; word < walk->pore->row_words; word++)
    for (uint64_t bits = pores[word]; bits; bits &= bits - 1) {
      const int bit = __builtin_ctzll(bits);
      const int64_t at[3] = {64 * word + bit, y, z};
      PlaneSums *plane = &planes[at[walk->field->faces.axis]];
      plane->pores++;
      if (!(nodes[word] >> bit & 1)) continue;
      plane->nodes++;
      plane->pressure_pa += pressure_pa(walk, node++, at);
    }
  return node;
}

/* Also counts the nodes in each plane that the cut along the flow may take. */
static void sum_planes(const Walk *walk, Snapshot *snapshot, double *cut_nodes) {
  const int normal = snapshot->along.normal_axis;
  int64_t node = 0;
  for (int64_t z = walk->slices.begin; z < walk->slices.end; z++)
    for (int64_t y = 0; y < snapshot->size[1]; y++) {
      const int64_t next = sum_row(walk, y, z, node, snapshot->planes);
      cut_nodes[normal == 1 ? y : z] += (double)(next - node);
      node = next;
    }
  comm_reduce(walk->pore->slab.comm, REDUCE_SUM, (double *)snapshot->planes,
              3 * snapshot->size[snapshot->axis]);
  comm_reduce(walk->pore->slab.comm, REDUCE_SUM, cut_nodes, snapshot->size[normal]);
}

/* The plane nearest the middle that shows a fair share of the flow, so that a lone fracture is not missed. */
static int64_t choose_plane(const double *nodes, int64_t count) {
  double most = 0;
  for (int64_t i = 0; i < count; i++) most = fmax(most, nodes[i]);
  int64_t plane = count / 2;
  for (int64_t step = 1; nodes[plane] < most / 4; step++) plane += step % 2 ? -step : step;
  return plane;
}

static CutPlane plan_cut(const int64_t size[3], int column_axis, int normal_axis) {
  CutPlane cut = {column_axis, 3 - column_axis - normal_axis, normal_axis, .pixels = NULL};
  const int64_t columns = size[column_axis], rows = size[cut.row_axis];
  cut.stride = ((columns > rows ? columns : rows) + CUT_LIMIT - 1) / CUT_LIMIT;
  cut.width = (int)((columns + cut.stride - 1) / cut.stride);
  cut.height = (int)((rows + cut.stride - 1) / cut.stride);
  cut.pixels = calloc((size_t)cut.width * (size_t)cut.height, sizeof *cut.pixels);
  return cut;
}

static void fill_cut(const Walk *walk, int64_t plane, CutPlane *cut) {
  const int64_t count = (int64_t)cut->width * cut->height;
  int64_t at[3];
  at[cut->normal_axis] = cut->plane = plane;
  for (int64_t i = 0; i < count; i++) {
    at[cut->column_axis] = i % cut->width * cut->stride;
    at[cut->row_axis] = i / cut->width * cut->stride;
    if (at[2] >= walk->slices.begin && at[2] < walk->slices.end) cut->pixels[i] = read_voxel(walk, at);
  }
  comm_reduce(walk->pore->slab.comm, REDUCE_SUM, (double *)cut->pixels, 3 * count);
}

static Status fill(const Field *field, Snapshot *snapshot, Error *err) {
  Walk walk = {field->pore, field->fluid ? field->fluid : field->pore, field, mask_slices(field->pore),
               .grid = {.before = NULL}};
  const int64_t choices = snapshot->size[snapshot->along.normal_axis];
  double *cut_nodes = calloc((size_t)choices, sizeof *cut_nodes);
  int64_t nodes = 0;
  const Status status = cut_nodes && snapshot->along.pixels && snapshot->across.pixels && snapshot->planes
                            ? numbering_build(walk.fluid, field->faces, &walk.grid, &nodes, err)
                            : error_memory(err, "the report's slices");
  if (status == STATUS_OK) {
    sum_planes(&walk, snapshot, cut_nodes);
    fill_cut(&walk, choose_plane(cut_nodes, choices), &snapshot->along);
    fill_cut(&walk, (snapshot->size[snapshot->axis] + field->run_in - field->run_out) / 2, &snapshot->across);
    snapshot->has_flow = field->values && snapshot->planes[0].nodes > 0 && isfinite(field->velocity_m_s);
  }
  numbering_release(&walk.grid);
  free(cut_nodes);
  return status;
}

Status snapshot_take(const Field *field, Snapshot *snapshot, Error *err) {
  const int axis = field->faces.axis;
  snapshot_release(snapshot);
  *snapshot = (Snapshot){.axis = axis,
                         .depth = field->faces.depth,
                         .run_in = field->run_in,
                         .run_out = field->run_out,
                         .voxel_m = field->voxel_m,
                         .knows_paths = field->fluid != NULL};
  for (int d = 0; d < 3; d++)
    snapshot->size[d] = mask_whole_side(field->pore, d), snapshot->corner_m[d] = field->corner_m[d];
  snapshot->along = plan_cut(snapshot->size, axis, axis == 2 ? 1 : 2);
  snapshot->across = plan_cut(snapshot->size, axis == 0 ? 1 : 0, axis);
  snapshot->planes = calloc((size_t)snapshot->size[axis], sizeof *snapshot->planes);
  const Status status = fill(field, snapshot, err);
  if (status != STATUS_OK) snapshot_release(snapshot);
  return status;
}

void snapshot_release(Snapshot *snapshot) {
  free(snapshot->along.pixels);
  free(snapshot->across.pixels);
  free(snapshot->planes);
  *snapshot = (Snapshot){.planes = NULL};
}
