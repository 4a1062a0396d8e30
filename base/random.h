/* A seeded generator (SplitMix64) that gives the same numbers on every machine. */
#pragma once

#include <stdint.h>

/* Start with (Random){seed}. */
typedef struct {
  uint64_t state;
} Random;

#define RANDOM_STRIDE 0x9e3779b97f4a7c15ULL

static inline uint64_t random_bits(Random *random) {
  uint64_t z = random->state += RANDOM_STRIDE;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ULL;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebULL;
  return z ^ (z >> 31);
}

/* The generator as it will be after `draws` draws, so that threads can share one sequence. */
static inline Random random_skip(Random random, uint64_t draws) {
  return (Random){random.state + draws * RANDOM_STRIDE};
}

/* In [0, 1). */
static inline double random_uniform(Random *random) {
  return (double)(random_bits(random) >> 11) * 0x1p-53;
}

/* In [low, high]. */
static inline int64_t random_between(Random *random, int64_t low, int64_t high) {
  return low + (int64_t)(random_bits(random) % (uint64_t)(high - low + 1));
}
