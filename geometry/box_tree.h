/* Finds which of many items lie near a place, by a balanced tree of their bounding boxes. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "geometry/vector.h"

/* It includes its faces. */
typedef struct {
  float low[3], high[3];
} Bounds;

/* The box of two points, widened by `margin` on every side. */
Bounds bounds_of(Vector a, Vector b, double margin);
Bounds bounds_join(Bounds a, Bounds b);

typedef struct {
  Bounds bounds;
  uint32_t item;
} Leaf;

typedef struct {
  int64_t count;
  Leaf *leaves;
  Bounds *branches; /* branch n holds 2 n + 1 and 2 n + 2, which have half of its leaves each */
} BoxTree;

typedef Bounds ItemBounds(const void *context, int64_t item);

/* For fewer than 2^32 items. */
Status box_tree_build(int64_t count, ItemBounds *bounds, const void *context, BoxTree *tree, Error *err);
void box_tree_release(BoxTree *tree);

typedef void ItemVisitor(void *context, int64_t item);

/* Visits each item whose box meets `place`. */
void box_tree_visit(const BoxTree *tree, Bounds place, ItemVisitor *visit, void *context);
