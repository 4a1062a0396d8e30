/* A network of conductances, and the kernels of its solver: conjugate gradients with a multigrid cycle. The
 * cycle only proposes directions, so single precision serves it. */
#pragma once

#include "kernels/portable.h"

/* Each level has at most half the connected points of the one before. */
enum { LEVEL_LIMIT = 40 };

/* Each edge is listed at both of its ends. Flows are written in differences, so that a uniform pressure moves
 * exactly nothing. */
typedef struct {
  int64_t count;
  uint32_t *first; /* each point's first edge, and then the number of edges */
  uint32_t *to;
  float *conductance;
  float *ground; /* each point's conductance to zero pressure */
} Graph;

/* One level of the hierarchy. Each of its points has a parent on the next. */
typedef struct {
  Graph graph;
  float *relax;          /* damped Jacobi: a share of 1 / the sum of a point's conductances */
  uint32_t *parent;      /* on the next level */
  uint32_t *first_child; /* into `children`, which are points of the level before */
  uint32_t *children;
  double *source;
  float *guess, *pressure; /* `pressure` holds the residual on the way down */
} Level;

typedef struct {
  Level fine, coarse;
  float boost; /* scales the correction from the coarse level */
} LevelArgs;

/* For each fine point; so are the kernels below unless they say otherwise. */
PORTABLE void level_prepare(const LevelArgs *a, int64_t i) {
  const Graph *g = &a->fine.graph;
  float total = g->ground[i];
  for (uint32_t e = g->first[i]; e < g->first[i + 1]; e++) total += g->conductance[e];
  a->fine.relax[i] = total > 0 ? 0.85F / total : 0;
}

PORTABLE void level_residual(const LevelArgs *a, int64_t i) {
  const Graph *g = &a->fine.graph;
  const float own = a->fine.guess[i];
  float residual = (float)a->fine.source[i] - g->ground[i] * own;
  for (uint32_t e = g->first[i]; e < g->first[i + 1]; e++)
    residual -= g->conductance[e] * (own - a->fine.guess[g->to[e]]);
  a->fine.pressure[i] = residual;
}

/* For each coarse point: the first sweep, from zero. */
PORTABLE void level_begin(const LevelArgs *a, int64_t i) {
  a->coarse.pressure[i] = a->coarse.guess[i] = a->coarse.relax[i] * (float)a->coarse.source[i];
}

/* For each coarse point: gathers its children's residuals, and makes that sweep. */
PORTABLE void level_restrict(const LevelArgs *a, int64_t i) {
  float source = 0;
  for (uint32_t c = a->coarse.first_child[i]; c < a->coarse.first_child[i + 1]; c++)
    source += a->fine.pressure[a->coarse.children[c]];
  a->coarse.source[i] = source;
  level_begin(a, i);
}

PORTABLE float level_corrected(const LevelArgs *a, uint32_t i) {
  return a->fine.guess[i] + a->boost * a->coarse.pressure[a->fine.parent[i]];
}

/* Adds the coarse correction to the guess and sweeps once more. */
PORTABLE void level_finish(const LevelArgs *a, int64_t i) {
  const Graph *g = &a->fine.graph;
  const float own = level_corrected(a, (uint32_t)i);
  float residual = (float)a->fine.source[i] - g->ground[i] * own;
  for (uint32_t e = g->first[i]; e < g->first[i + 1]; e++)
    residual -= g->conductance[e] * (own - level_corrected(a, g->to[e]));
  a->fine.pressure[i] = own + a->fine.relax[i] * residual;
}

/* The same on the finest level. The sum is of source times pressure. */
PORTABLE void level_conclude(const LevelArgs *a, int64_t i, double sum[1]) {
  level_finish(a, i);
  sum[0] += a->fine.source[i] * (double)a->fine.pressure[i];
}

/* Conjugate gradients on the finest level, whose `source` is the residual and whose `pressure` is the
 * preconditioned residual. */
typedef struct {
  Level level;
  double *solution, *direction, *outflow; /* the outflow is the direction's */
  double factor;
} CgArgs;

PORTABLE void cg_begin(const CgArgs *a, int64_t i) {
  a->solution[i] = a->direction[i] = a->outflow[i] = 0;
  a->level.guess[i] = a->level.relax[i] * (float)a->level.source[i];
}

/* Makes the next direction. The sum is of direction times outflow. */
PORTABLE void cg_turn(const CgArgs *a, int64_t i, double sum[1]) {
  const Graph *g = &a->level.graph;
  const double own = a->level.pressure[i], direction = own + a->factor * a->direction[i];
  double outflow = (double)g->ground[i] * own + a->factor * a->outflow[i];
  for (uint32_t e = g->first[i]; e < g->first[i + 1]; e++)
    outflow += (double)g->conductance[e] * (own - (double)a->level.pressure[g->to[e]]);
  a->direction[i] = direction;
  a->outflow[i] = outflow;
  sum[0] += direction * outflow;
}

PORTABLE void cg_advance(const CgArgs *a, int64_t i) {
  a->solution[i] += a->factor * a->direction[i];
  a->level.source[i] -= a->factor * a->outflow[i];
  a->level.guess[i] = a->level.relax[i] * (float)a->level.source[i];
}

/* For each coarse point: adds up its children's sources or, if they have none, counts them. */
PORTABLE void level_total(const LevelArgs *a, int64_t i) {
  double total = 0;
  for (uint32_t c = a->coarse.first_child[i]; c < a->coarse.first_child[i + 1]; c++)
    total += a->fine.source ? a->fine.source[a->coarse.children[c]] : 1;
  a->coarse.source[i] = total;
}

/* Removes each cluster's mean from a vector, where clusters have no ground and so no pressure of their own.
 */
typedef struct {
  double *values;
  const uint32_t *parents[LEVEL_LIMIT]; /* they lead from a point to its cluster, and end with NULL */
  const double *totals;                 /* of the values in each cluster */
  const double *sizes;
} CentreArgs;

PORTABLE void graph_centre(const CentreArgs *a, int64_t i) {
  int64_t cluster = i;
  for (int l = 0; a->parents[l]; l++) cluster = a->parents[l][cluster];
  a->values[i] -= a->totals[cluster] / a->sizes[cluster];
}
