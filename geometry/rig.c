#include "geometry/rig.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/slabs.h"
#include "geometry/surface.h"
#include "geometry/walls.h"
#include "src/base/machine.h"
#include "src/base/order.h"
#include "src/base/random.h"

void rig_plan_round(RigPlan *plan, const Mask *pore) {
  plan->round = true;
  for (int i = 0; i < 2; i++)
    plan->centre[i] = (double)mask_whole_side(pore, (plan->faces.axis + 1 + i) % 3) / 2;
  plan->radius = fmin(plan->centre[0], plan->centre[1]);
}

static Status make_section(const Mask *sample, Rig *rig, Error *err) {
  const RigPlan *plan = &rig->plan;
  const int axis = plan->faces.axis, u = (axis + 1) % 3, v = (axis + 2) % 3;
  int64_t size[3] = {sample->size[0], sample->size[1], sample->slab.pages}, at[3] = {0, 0, 0};
  size[axis] = 1;
  TRY(mask_create(size, &rig->section, err));
  for (at[v] = 0; at[v] < size[v]; at[v]++)
    for (at[u] = 0; at[u] < size[u]; at[u]++) {
      const double radius =
          hypot((double)at[u] + 0.5 - plan->centre[0], (double)at[v] + 0.5 - plan->centre[1]);
      mask_set(rig->section, at[0], at[1], at[2], !plan->round || radius <= plan->radius);
    }
  rig->section_voxels = mask_count(rig->section);
  rig->area = plan->round && shape_exists(&plan->shape) ? M_PI * plan->radius * plan->radius
                                                        : (double)rig->section_voxels;
  return STATUS_OK;
}

/* `pages` holds those of the sample from `first` on. */
static void lay_sample(const Rig *rig, const Mask *pages, int64_t first, int64_t offset, Mask *duct) {
  const int axis = rig->plan.faces.axis;
  const int64_t *size = duct->size;
#pragma omp parallel for
  for (int64_t line = 0; line < size[1] * size[2]; line++)
    for (int64_t x = 0, y = line % size[1], z = duct->slab.first + line / size[1]; x < size[0]; x++) {
      const int64_t along = (axis == 0 ? x : (axis == 1 ? y : z)) - offset;
      const bool in_duct = mask_get(rig->section, axis == 0 ? 0 : x, axis == 1 ? 0 : y, axis == 2 ? 0 : z);
      const bool open =
          along < 0 || along >= rig->length ||
          mask_get(pages, axis == 0 ? along : x, axis == 1 ? along : y, (axis == 2 ? along : z) - first);
      mask_set(duct, x, y, z - duct->slab.first, in_duct && open);
    }
}

/* A length of duct in which the sample starts at `offset`. The caller destroys *out, after a failure too. */
static Status fill_duct(const Rig *rig, const Mask *sample, int64_t offset, int64_t length, Mask **out,
                        Error *err) {
  const int axis = rig->plan.faces.axis;
  int64_t size[3] = {sample->size[0], sample->size[1], sample->slab.pages};
  size[axis] = length;
  TRY(mask_create_share(size, sample->slab.team, out, err));
  Range needed = mask_pages(*out);
  if (axis == 2) { /* a rank that holds only buffer still takes a page */
    needed.begin = clamp_whole(needed.begin - offset, 0, rig->length - 1);
    needed.end = clamp_whole(needed.end - offset, 1, rig->length);
  }
  Pages pages;
  TRY(slabs_view(sample, needed, &pages, err));
  lay_sample(rig, pages.mask, pages.first, offset, *out);
  mask_destroy(pages.copy);
  return STATUS_OK;
}

static double duct_perimeter(const Rig *rig) {
  const Faces faces = rig->plan.faces;
  if (rig->plan.round) return 2 * sqrt(M_PI * rig->area);
  double perimeter = 0;
  for (int side = 0; side < 3; side++)
    if (faces_across(faces, side) == FACE_SEALED)
      perimeter += 2 * (double)rig->section->size[3 - side - faces.axis];
  return perimeter;
}

/* Pores that do not cross the sample carry no flow, so they count as solid here. */
static Status measure_sample(const Mask *sample, Rig *rig, Error *err) {
  const double volume = (double)(rig->section_voxels * rig->length);
  Mask *cut = NULL;
  Status status = fill_duct(rig, sample, 0, rig->length, &cut, err);
  if (status == STATUS_OK) {
    rig->porosity = (double)mask_whole_count(cut) / volume;
    status = walls_find_fluid(cut, rig->plan.faces, &rig->plan.shape, &rig->open, err);
  }
  mask_destroy(cut);
  TRY(status);
  double wetted = 0;
  TRY(surface_area(rig->open, &wetted, err));
  rig->open_porosity = (double)mask_whole_count(rig->open) / volume;
  const double walls = rig->open_porosity * duct_perimeter(rig) / rig->area;
  /* A round duct's wall lies inside the box, where it is counted with the solid's surface. */
  rig->surface = fmax(wetted / volume - (rig->plan.round ? walls : 0), 0);

  rig->diameter = 4 * rig->open_porosity / fmax(rig->surface, walls);
  rig->wetted_diameter = 4 * rig->open_porosity / (rig->surface + walls);
  return STATUS_OK;
}

/* The sample's disturbance reaches about a pore upstream, and its jets and wakes a few pores downstream. */
static void choose_buffers(Rig *rig) {
  RigPlan *plan = &rig->plan;
  const int axis = plan->faces.axis;
  const double width =
      fmax((double)rig->section->size[(axis + 1) % 3], (double)rig->section->size[(axis + 2) % 3]);
  const double pore = fmin(rig->wetted_diameter, width);
  if (plan->faces.ends == FACE_PERIODIC) plan->run_in = plan->run_out = 0;
  if (plan->run_in == BUFFER_AUTO) plan->run_in = (int64_t)fmax(8, fmin(1.5 * pore, width));
  if (plan->run_out == BUFFER_AUTO) plan->run_out = (int64_t)fmax(16, fmin(4 * pore, 2 * width));
}

/* Also fingerprints each plane of nodes, by the sum of a hash of their places in it. */
static void locate_nodes(Rig *rig, int64_t *prints) {
  const Mask *fluid = rig->fluid;
  const int axis = rig->plan.faces.axis;
  int64_t node = 0;
  for (int64_t line = 0; line < fluid->size[1] * fluid->size[2]; line++) {
    const int64_t y = line % fluid->size[1], z = fluid->slab.first + line / fluid->size[1];
    for (int64_t word = 0; word < fluid->row_words; word++)
      for (uint64_t bits = fluid->words[line * fluid->row_words + word]; bits; bits &= bits - 1) {
        const int64_t x = 64 * word + __builtin_ctzll(bits), plane = axis == 0 ? x : (axis == 1 ? y : z);
        rig->plane_of[node++] = (int32_t)plane;
        rig->plane_nodes[plane]++;
        prints[plane] += (int64_t)(random_bits(&(Random){
                                       (uint64_t)((axis == 0 ? y : x) * SIDE_LIMIT + (axis == 2 ? y : z))}) >>
                                   40);
      }
  }
  team_totals(fluid->slab.team, rig->plane_nodes, rig_planes(rig));
  team_totals(fluid->slab.team, prints, rig_planes(rig));
}

static Status survey_planes(Rig *rig, Error *err) {
  const size_t planes = (size_t)rig_planes(rig), length = (size_t)rig->length;
  TRY(machine_require((double)rig->nodes * sizeof *rig->plane_of, "the list of nodes", "use --crop", err));
  rig->plane_of = malloc(((size_t)rig->nodes + 1) * sizeof *rig->plane_of);
  rig->plane_nodes = calloc(planes, sizeof *rig->plane_nodes);
  int64_t *prints = calloc(planes, sizeof *prints);
  const Status status =
      rig->plane_of && rig->plane_nodes && prints ? STATUS_OK : error_memory(err, "the list of nodes");
  if (status == STATUS_OK) {
    locate_nodes(rig, prints);
    const int64_t *own = prints + rig->plan.run_in;
    size_t period = 1;
    while (2 * period <= length && memcmp(own, own + period, (length - period) * sizeof *own) != 0) period++;
    rig->period = (int64_t)(2 * period <= length ? period : length);
  }
  free(prints);
  return status;
}

Status rig_build(const Mask *sample, RigPlan plan, Rig *rig, Error *err) {
  *rig = (Rig){.plan = plan, .length = mask_whole_side(sample, plan.faces.axis)};
  TRY(make_section(sample, rig, err));
  TRY(measure_sample(sample, rig, err));
  choose_buffers(rig);
  Mask *duct = NULL;
  Status status = fill_duct(rig, sample, rig->plan.run_in, rig_planes(rig), &duct, err);
  if (status == STATUS_OK) status = walls_find_fluid(duct, plan.faces, &plan.shape, &rig->fluid, err);
  if (status == STATUS_OK) status = slabs_align(duct, rig->fluid, &rig->pore, err);
  mask_destroy(duct);
  TRY(status);
  rig->nodes = mask_count(rig->fluid);
  rig->whole_nodes = mask_whole_count(rig->fluid);
  return survey_planes(rig, err);
}

void rig_release(Rig *rig) {
  mask_destroy(rig->section);
  mask_destroy(rig->open);
  mask_destroy(rig->pore);
  mask_destroy(rig->fluid);
  free(rig->plane_of);
  free(rig->plane_nodes);
}
