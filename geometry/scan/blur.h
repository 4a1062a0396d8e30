/* Gaussian blurs of a small block of a scan, which the processor's cache holds. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { BLUR_RADIUS_LIMIT = 6 };

typedef struct {
  int radius;
  float taps[BLUR_RADIUS_LIMIT + 1]; /* from the middle outwards */
} Gaussian;

/* It has just this variance, in voxels squared, however few its taps are. */
Gaussian gaussian_of(double variance);

/* The voxels within a blur's radius of a face come out wrong, though between the least and the greatest
 * value. So a block has a margin, except along an axis on which it has one voxel. */
typedef struct {
  int size[3];
  float *values; /* x is fastest */
  float *spare;  /* as many again */
  float *ring;   /* for the blur's own use */
} Block;

static inline int64_t block_slice(const Block *block) {
  return (int64_t)block->size[0] * block->size[1];
}

static inline int64_t block_voxels(const Block *block) {
  return block_slice(block) * block->size[2];
}

/* False if memory runs out. The caller calls block_release either way. */
bool block_create(const int size[3], Block *block);
void block_release(Block *block);

/* out = keep * values + weight * (values, blurred) + extra + offset, within low ... high. `out` may be the
 * block's values, and `extra` NULL. */
typedef struct {
  float *out;
  float keep, weight;
  const float *extra;
  float offset, low, high;
} Blend;

void block_blend(const Block *block, Gaussian blur, Blend blend);

/* Simply the blurred values. */
void block_blur(const Block *block, Gaussian blur, float *out);
