#include "src/solver/cycle.h"

double coarse_drive(CoarseSolver *coarse, const Lattice *lattice) {
  const Network *network = &coarse->network;
  backend_copy(network->pool.backend, coarse->darcy.source, network->inflow,
               (size_t)network->graph.count * sizeof(double));
  /* A small difference of large sums in a tight sample, hence the close solve. */
  return fmax(network->free_flow - darcy_solve(&coarse->darcy, 1e-3), 0) / (double)lattice->whole_nodes;
}

Status coarse_connect(const Lattice *lattice, double reach, CoarseSolver *coarse, Error *err) {
  *coarse = (CoarseSolver){.network.edges = 0};
  TRY(network_build(lattice, reach, &coarse->network, err));
  return darcy_build(&coarse->network, lattice->faces.ends == FACE_PERIODIC, &coarse->darcy, err);
}

Status coarse_build(const Lattice *lattice, double viscosity, CoarseSolver *coarse, Error *err) {
  const double reach = tuning_reach((double)lattice->whole_nodes, lattice->walls);
  TRY(coarse_connect(lattice, reach, coarse, err));
  const double through_flow = coarse_drive(coarse, lattice);
  coarse->tuning =
      tuning_choose(coarse->network.free_flow / (double)lattice->whole_nodes, through_flow, reach, viscosity);
  return backend_status(lattice->pool.backend, err);
}

void coarse_release(CoarseSolver *coarse) {
  darcy_release(&coarse->darcy);
  network_release(&coarse->network);
}

/* darcy.source = keep * darcy.source + weight * the recorded mass of each piece. */
static void weigh_pieces(const Flow *flow, CoarseSolver *coarse, double keep, double weight) {
  const PieceSumArgs mass = {coarse->network.pieces, flow->moments, coarse->darcy.source, keep, weight};
  flow->run->pieces_sum(flow->pool.backend, &mass, coarse->network.graph.count);
}

CycleTotals cycle_smooth(Flow *flow, CoarseSolver *coarse, Range cycle, int span, double *planes,
                         const Monitor *monitor) {
  if (span >= range_length(cycle)) span = CYCLE_RECORDED_STEPS - 1;
  for (int64_t steps = cycle.end - flow->steps; steps > CYCLE_RECORDED_STEPS; steps--) {
    /* The mass of the pieces cannot be saved, since other ranks would cut other pieces. */
    if (monitor_pause(monitor, steps > span && !flow->last_odd)) break;
    flow_step(flow, steps == span + 1);
    if (steps == span + 1) weigh_pieces(flow, coarse, 0, -1.0 / span);
  }
  CycleTotals result;
  for (int i = 0; i < CYCLE_RECORDED_STEPS; i++) {
    flow_step(flow, true);
    if (CYCLE_RECORDED_STEPS - i == span + 1) weigh_pieces(flow, coarse, 0, -1.0 / span);
    if (planes && i > 0)
      flow_plane_flows(flow, flow->moments, planes + (i == 2 ? lattice_planes(flow->lattice) : 0));
    flow_totals(flow, result.totals[i]);
  }
  weigh_pieces(flow, coarse, 1, 1.0 / span);
  return result;
}

double cycle_correct(const Flow *flow, CoarseSolver *coarse, Anderson *anderson, const Tuning *tuning) {
  darcy_solve(&coarse->darcy, tuning->network_tolerance);
  anderson->args.pressure = coarse->darcy.pressure;
  anderson->args.gain = 3 * tuning->viscosity * tuning->gain; /* density is three times pressure */
  anderson->args.momentum_weight = tuning->momentum_weight;
  return anderson_mix(anderson, flow);
}
