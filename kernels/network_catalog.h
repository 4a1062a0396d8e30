/* The kernels of the pore network and its solver: a part of kernels/catalog.h. */
#pragma once

#include "kernels/graph.h"
#include "kernels/pieces.h"

#define NETWORK_CATALOG(MAP, TILED, SUM) \
  MAP(pieces_count, Pieces)              \
  MAP(pieces_list, Pieces)               \
  MAP(pieces_sum, PieceSumArgs)          \
  SUM(pieces_connect, ConnectArgs, 1)    \
  MAP(level_prepare, LevelArgs)          \
  MAP(level_residual, LevelArgs)         \
  MAP(level_begin, LevelArgs)            \
  MAP(level_restrict, LevelArgs)         \
  MAP(level_finish, LevelArgs)           \
  MAP(cg_begin, CgArgs)                  \
  SUM(cg_energy, CgArgs, 1)              \
  MAP(cg_turn, CgArgs)                   \
  SUM(cg_curvature, CgArgs, 1)           \
  MAP(cg_advance, CgArgs)                \
  MAP(graph_centre, CentreArgs)
