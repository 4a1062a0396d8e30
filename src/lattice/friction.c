#include "src/lattice/friction.h"

#include <stdlib.h>

#include "src/lattice/wall_distance.h"

enum { BATCH_NODES = 1 << 20 };

static int64_t nodes_before(const Lattice *lattice, int64_t word) {
  return word < grid_words(&lattice->host) ? lattice->host.before[word] : lattice->nodes;
}

/* `batch` begins at node `first`. */
static void place_word(const Lattice *lattice, const Shape *shape, int64_t word, int64_t first,
                       const Friction *batch) {
  const Grid *grid = &lattice->host;
  const uint32_t links = lattice->stencil.links;
  uint64_t open[Q];
  links_of_word(grid, word, open);
  int64_t node = grid->before[word] - first;
  for (uint64_t bits = grid->bits[word]; bits; bits &= bits - 1, node++) {
    const int bit = lowest_bit(bits);
    Voxel v = grid_word_start(grid, word);
    v.x[0] += bit;
    float nearness[Q];
    for (int i = 1; i < Q; i++) {
      const bool cut = links >> i & 1 && !(open[i] >> bit & 1);
      nearness[i] = cut ? 1 / fmaxf(wall_distance(lattice, shape, v, i), FRICTION_NEAREST) : 1;
    }
    friction_store(batch, node, links, nearness);
  }
}

Status friction_place(const Lattice *lattice, const Shape *shape, Error *err) {
  const int64_t words = grid_words(&lattice->host),
                room = lattice->nodes < BATCH_NODES ? lattice->nodes + 1 : BATCH_NODES;
  uint32_t *memory = malloc(FRICTION_WORDS * (size_t)room * sizeof *memory);
  if (!memory) return error_memory(err, "the walls");
  const Friction batch = {{memory, memory + room, memory + 2 * room}};
  for (int64_t begin = 0, end = 0; begin < words; begin = end) {
    const int64_t first = nodes_before(lattice, begin);
    while (end < words && nodes_before(lattice, end + 1) - first <= room) end++;
#pragma omp parallel for schedule(dynamic, 16)
    for (int64_t word = begin; word < end; word++)
      if (lattice->host.bits[word]) place_word(lattice, shape, word, first, &batch);
    for (int k = 0; k < FRICTION_WORDS; k++)
      backend_copy(lattice->pool.backend, lattice->friction.words[k] + first, batch.words[k],
                   (size_t)(nodes_before(lattice, end) - first) * sizeof *memory);
  }
  free(memory);
  return backend_status(lattice->pool.backend, err);
}
