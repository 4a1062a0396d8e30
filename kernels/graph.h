/* A network of conductances, and the kernels of its solver: conjugate gradients with a multigrid cycle. */
#pragma once

#include "kernels/portable.h"

/* Each edge is listed at both of its ends. */
typedef struct {
  int64_t count;
  uint32_t *first; /* each point's first edge, and then the number of edges */
  uint32_t *to;
  float *conductance;
  float *ground; /* each point's conductance to zero pressure */
} Graph;

/* The flow out of a point. Written in differences, so that a uniform pressure moves exactly nothing. */
PORTABLE double graph_outflow(const Graph *g, const double *pressure, int64_t i) {
  double outflow = (double)g->ground[i] * pressure[i];
  for (uint32_t e = g->first[i]; e < g->first[i + 1]; e++)
    outflow += (double)g->conductance[e] * (pressure[i] - pressure[g->to[e]]);
  return outflow;
}

/* One level of the hierarchy. Each of its points has a parent on the next. */
typedef struct {
  Graph graph;
  float *relax;          /* damped Jacobi: a share of 1 / the sum of a point's conductances */
  uint32_t *parent;      /* on the next level */
  uint32_t *first_child; /* into `children`, which are points of the level before */
  uint32_t *children;
  double *source, *guess, *pressure; /* `pressure` holds the residual on the way down */
} Level;

typedef struct {
  Level fine, coarse;
  double boost; /* scales the correction from the coarse level */
} LevelArgs;

/* For each fine point; so are the kernels below unless they say otherwise. */
PORTABLE void level_prepare(const LevelArgs *a, int64_t i) {
  const Graph *g = &a->fine.graph;
  float total = g->ground[i];
  for (uint32_t e = g->first[i]; e < g->first[i + 1]; e++) total += g->conductance[e];
  a->fine.relax[i] = total > 0 ? 0.85F / total : 0;
}

PORTABLE void level_residual(const LevelArgs *a, int64_t i) {
  a->fine.pressure[i] = a->fine.source[i] - graph_outflow(&a->fine.graph, a->fine.guess, i);
}

/* For each coarse point: the first sweep, from zero. */
PORTABLE void level_begin(const LevelArgs *a, int64_t i) {
  a->coarse.pressure[i] = a->coarse.guess[i] = (double)a->coarse.relax[i] * a->coarse.source[i];
}

/* For each coarse point: gathers its children's residuals, and makes that sweep. */
PORTABLE void level_restrict(const LevelArgs *a, int64_t i) {
  double source = 0;
  for (uint32_t c = a->coarse.first_child[i]; c < a->coarse.first_child[i + 1]; c++)
    source += a->fine.pressure[a->coarse.children[c]];
  a->coarse.source[i] = source;
  level_begin(a, i);
}

PORTABLE double level_corrected(const LevelArgs *a, uint32_t i) {
  return a->fine.guess[i] + a->boost * a->coarse.pressure[a->fine.parent[i]];
}

/* Adds the coarse correction to the guess and sweeps once more. */
PORTABLE void level_finish(const LevelArgs *a, int64_t i) {
  const Graph *g = &a->fine.graph;
  const double own = level_corrected(a, (uint32_t)i);
  double residual = a->fine.source[i] - (double)g->ground[i] * own;
  for (uint32_t e = g->first[i]; e < g->first[i + 1]; e++)
    residual -= (double)g->conductance[e] * (own - level_corrected(a, g->to[e]));
  a->fine.pressure[i] = own + (double)a->fine.relax[i] * residual;
}

/* Conjugate gradients on the finest level, whose `source` is the residual and whose `pressure` is the
 * preconditioned residual. */
typedef struct {
  Level level;
  double *solution, *direction, *outflow;
  double factor;
} CgArgs;

PORTABLE void cg_begin(const CgArgs *a, int64_t i) {
  a->solution[i] = a->direction[i] = 0;
  a->level.guess[i] = (double)a->level.relax[i] * a->level.source[i];
}

PORTABLE void cg_energy(const CgArgs *a, int64_t i, double sum[1]) {
  sum[0] += a->level.source[i] * a->level.pressure[i];
}

PORTABLE void cg_turn(const CgArgs *a, int64_t i) {
  a->direction[i] = a->level.pressure[i] + a->factor * a->direction[i];
}

PORTABLE void cg_curvature(const CgArgs *a, int64_t i, double sum[1]) {
  a->outflow[i] = graph_outflow(&a->level.graph, a->direction, i);
  sum[0] += a->direction[i] * a->outflow[i];
}

PORTABLE void cg_advance(const CgArgs *a, int64_t i) {
  a->solution[i] += a->factor * a->direction[i];
  a->level.source[i] -= a->factor * a->outflow[i];
  a->level.guess[i] = (double)a->level.relax[i] * a->level.source[i];
}

/* Removes each cluster's mean from a vector, where clusters have no ground and so no pressure of their own.
 */
typedef struct {
  double *values;
  const uint32_t *cluster; /* of each point */
  const double *totals;    /* of the values in each cluster */
  const double *sizes;
} CentreArgs;

PORTABLE void graph_centre(const CentreArgs *a, int64_t i) {
  a->values[i] -= a->totals[a->cluster[i]] / a->sizes[a->cluster[i]];
}
