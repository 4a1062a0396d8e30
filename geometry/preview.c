#include "geometry/preview.h"

#include "geometry/clusters.h"

/* A run that begins at the stand-in's face may have begun before it, and is not counted. */
void preview_measure(const Mask *pore, double coarseness, PoreEstimate *estimate) {
  int64_t runs = 0;
  for (int64_t line = 0; line < pore->size[1] * pore->size[2]; line++)
    for (Range run = {0, 0}; mask_next_run(pore, pore->words + line * pore->row_words, true, &run);)
      runs += run.begin > 0;
  estimate->porosity = (double)mask_count(pore) / (double)mask_voxels(pore);
  estimate->runs = (double)runs / (double)mask_voxels(pore) / coarseness;
}

Status preview_connect(const Mask *pore, Faces faces, PoreEstimate *estimate, Error *err) {
  Mask *fluid = NULL;
  TRY(clusters_spanning(pore, faces, &fluid, err));
  estimate->connected = (double)mask_count(fluid) / (double)mask_voxels(fluid);
  mask_destroy(fluid);
  return STATUS_OK;
}
