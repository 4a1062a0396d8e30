#include "src/lattice/numbering.h"

#include <stdlib.h>

Status numbering_build(const Mask *fluid, Faces faces, Grid *grid, int64_t *nodes, Error *err) {
  const int64_t words = mask_word_count(fluid);
  uint32_t *before = malloc((size_t)words * sizeof *before);
  *grid = (Grid){.row_words = (int)fluid->row_words, .bits = fluid->words, .before = before};
  if (!before) return error_memory(err, "the node list");
#pragma omp parallel for
  for (int64_t i = 0; i < words; i++) before[i] = (uint32_t)count_bits(fluid->words[i]);
  *nodes = 0;
  for (int64_t i = 0; i < words; i++) {
    const uint32_t count = before[i];
    before[i] = (uint32_t)*nodes;
    *nodes += count;
  }
  for (int axis = 0; axis < 3; axis++) {
    grid->size[axis] = (int)fluid->size[axis];
    grid->faces[axis] = faces_across(faces, axis);
  }
  return STATUS_OK;
}

void numbering_release(Grid *grid) {
  free((uint32_t *)grid->before);
  grid->before = NULL;
}
