#include "src/output/solid.h"

#include "geometry/region/core.h"
#include "src/output/body.h"

/* Bounds the memory for the levels, where a large sample has little surface. */
enum { LEVELS_PER_TRIANGLE = 64 };

static Status make_core_section(const Sample *sample, Mask **section, Error *err) {
  TRY(mask_create((int64_t[]){sample->size[0], sample->size[1], 1}, section, err));
  mask_invert(*section);
  core_apply(*section, core_on_grid(&sample->cut, sample->size));
  return STATUS_OK;
}

/* The section repeats along the axis in which it is short. */
static void keep_within(Mask *solid, const Mask *section) {
#pragma omp parallel for
  for (int64_t line = 0; line < solid->size[1] * solid->size[2]; line++) {
    uint64_t *row = solid->words + line * solid->row_words;
    const uint64_t *inside = mask_row(section, line % solid->size[1] % section->size[1],
                                      (solid->slab.first + line / solid->size[1]) % section->size[2]);
    for (int64_t i = 0; i < solid->row_words; i++) row[i] &= section->size[0] > 1 ? inside[i] : -inside[0];
  }
}

static Status find_solid(const Sample *sample, const Mask *duct, Mask **solid, Error *err) {
  TRY(mask_refine(sample->medium.pore, 1, solid, err));
  mask_invert(*solid);
  if (duct) keep_within(*solid, duct);
  if (!sample->cut.has_core) return STATUS_OK;
  Mask *core = NULL;
  TRY(make_core_section(sample, &core, err));
  keep_within(*solid, core);
  mask_destroy(core);
  return STATUS_OK;
}

/* The triangles fall about as the square of the bin, and a little faster as small features vanish. */
static Status fit_levels(const Mask *solid, int64_t limit, Body *levels, int *bin, Error *err) {
  const double voxels = (double)mask_whole_voxels(solid);
  for (*bin = (int)ceil(cbrt(voxels / LEVELS_PER_TRIANGLE / (double)limit));;) {
    TRY(body_build(solid, *bin, levels, err));
    const double excess = (double)comm_total(solid->slab.comm, body_triangles(levels)) / (double)limit;
    if (excess <= 1) return STATUS_OK;
    body_release(levels);
    *bin = (int)fmax(*bin + 1, floor(*bin * pow(excess, 0.4)));
  }
}

Status solid_write(const Sample *sample, const Mask *duct, int64_t limit, const char *path,
                   SolidSurface *surface, Progress progress, Error *err) {
  progress_report(progress, 0);
  Mask *solid = NULL;
  Body levels = {.values = NULL};
  Status status = find_solid(sample, duct, &solid, err);
  if (status == STATUS_OK) status = fit_levels(solid, limit, &levels, &surface->bin, err);
  mask_destroy(solid);
  if (status == STATUS_OK && levels.values) {
    double bounds_m[6];
    levels.spacing_m = surface->bin * sample->medium.voxel_m;
    for (int d = 0; d < 3; d++) {
      levels.origin_m[d] = sample->medium.corner_m[d] - levels.spacing_m / 2;
      bounds_m[d] = sample->medium.corner_m[d];
      bounds_m[3 + d] = sample->medium.corner_m[d] + sample_length_m(sample, d);
    }
    progress_report(progress, 0.3);
    Isosurface isosurface;
    status = isosurface_build(&levels, bounds_m, &isosurface)
                 ? vtk_write_triangles(&isosurface.triangles, path, err)
                 : error_memory(err, "the solid's surface");
    surface->triangles = isosurface.triangles.cells;
    isosurface_release(&isosurface);
  }
  body_release(&levels);
  return status;
}
