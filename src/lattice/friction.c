#include "src/lattice/friction.h"

#include <stdlib.h>

#include "base/clones.h"
#include "src/lattice/wall_distance.h"

enum { BATCH_NODES = 1 << 20 };

static int64_t nodes_before(const Lattice *lattice, int64_t word) {
  return word < grid_words(&lattice->host) ? lattice->host.before[word] : lattice->nodes;
}

static void meet_each(const Lattice *lattice, const Shape *shape, Voxel start, const uint64_t cut[Q],
                      float nearness[Q][64]) {
  for (int i = 1; i < Q; i++) {
    for (int n = 0; n < 64; n++) nearness[i][n] = 1;
    for (uint64_t bits = cut[i]; bits; bits &= bits - 1) {
      Voxel v = start;
      v.x[0] += lowest_bit(bits);
      const float distance = wall_distance(lattice, shape, v, i);
      nearness[i][lowest_bit(bits)] = 1 / (distance > FRICTION_NEAREST ? distance : FRICTION_NEAREST);
    }
  }
}

/* `batch` begins at node `first`. */
CLONED static void place_word(const Lattice *lattice, const Shape *shape, int64_t word, int64_t first,
                              const Friction *batch) {
  const Grid *grid = &lattice->host;
  const uint32_t links = lattice->stencil.links;
  const uint64_t nodes = grid->bits[word];
  const Voxel start = grid_word_start(grid, word);
  uint64_t cut[Q];
  links_of_word(grid, word, cut);
  for (int i = 1; i < Q; i++) cut[i] = links >> i & 1 ? nodes & ~cut[i] : 0;
  float nearness[Q][64];
  if (levels_on_grid(shape)) wall_nearness(lattice, shape, start, cut, 1 / FRICTION_NEAREST, nearness);
  else meet_each(lattice, shape, start, cut, nearness);
  uint32_t words[FRICTION_WORDS][64];
  const Friction own = {{words[0], words[1], words[2]}};
  for (int n = 0; n < 64; n++) friction_store(&own, n, links, &nearness[0][n], 64);
  int64_t node = grid->before[word] - first;
  for (uint64_t bits = nodes; bits; bits &= bits - 1, node++)
    for (int k = 0; k < FRICTION_WORDS; k++) batch->words[k][node] = words[k][lowest_bit(bits)];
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
