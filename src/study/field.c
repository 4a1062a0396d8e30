#include "src/study/field.h"

#include <math.h>
#include <stdlib.h>

#include "io/vtk/image.h"

double field_peak(const float *values, int64_t nodes) {
  double squared = 0;
#pragma omp parallel for reduction(max : squared)
  for (int64_t n = 0; n < nodes; n++) {
    const double x = values[nodes + n], y = values[2 * nodes + n], z = values[3 * nodes + n];
    squared = fmax(squared, x * x + y * y + z * z);
  }
  return sqrt(squared);
}

static void fill_page(const Sample *sample, const Field *field, int64_t z, int64_t node, FlowImage *image) {
  int64_t at[3] = {0, 0, z}, voxel = z * sample->size[0] * sample->size[1];
  for (at[1] = 0; at[1] < sample->size[1]; at[1]++)
    for (at[0] = 0; at[0] < sample->size[0]; at[0]++, voxel++) {
      image->pore[voxel] = mask_get(sample->pore, at[0], at[1], z);
      if (!mask_get(field->fluid, at[0], at[1], z)) continue;
      const double to_outlet_m =
          ((double)(sample->size[field->axis] - at[field->axis]) - 0.5) * sample->voxel_m;
      image->pressure_pa[voxel] =
          (float)(field->pressure_pa * field->values[node] + field->gradient_pa_m * to_outlet_m);
      for (int axis = 0; axis < 3; axis++)
        image->velocity_m_s[3 * voxel + axis] =
            (float)(field->velocity_m_s * field->values[(axis + 1) * field->nodes + node]);
      node++;
    }
}

Status field_write(const Sample *sample, const Field *field, const char *path, Error *err) {
  const size_t voxels = (size_t)mask_voxels(sample->pore);
  const int64_t pages = sample->size[2];
  FlowImage image = {{sample->size[0], sample->size[1], pages},
                     sample->voxel_m,
                     {sample->corner_m[0], sample->corner_m[1], sample->corner_m[2]},
                     calloc(3 * voxels, sizeof(float)),
                     calloc(voxels, sizeof(float)),
                     malloc(voxels)};
  int64_t *first = calloc((size_t)pages + 1, sizeof *first);
  Status status = image.velocity_m_s && image.pressure_pa && image.pore && first
                      ? STATUS_OK
                      : error_memory(err, "the flow field");
  if (status == STATUS_OK) {
    for (int64_t z = 0; z < pages; z++) first[z + 1] = first[z] + mask_count_page(field->fluid, z);
#pragma omp parallel for schedule(dynamic)
    for (int64_t z = 0; z < pages; z++) fill_page(sample, field, z, first[z], &image);
    status = vtk_write_image(&image, path, err);
  }
  free(first);
  free(image.velocity_m_s);
  free(image.pressure_pa);
  free(image.pore);
  return status;
}
