/* What a checkpoint holds of the parts that the solvers share. Each saves or loads, as a Serialiser does. */
#pragma once

#include "src/solver/accelerator.h"
#include "src/solver/channel.h"
#include "src/solver/diffusion.h"
#include "src/solver/stopping.h"

/* Only after an even step, when each node holds what it has sent, however the ranks have cut the volume. */
void serialise_flow(const Archive *archive, Flow *flow);

/* Loads what serialise_flow saved as the moments that the nodes sent, with their momentum scaled. */
void load_moments_of_flow(const Archive *archive, Layout layout, double momentum_scale, void *moments);

/* The flow, and what steers it. The channel has been started in the same regime. */
void serialise_channel(const Archive *archive, Channel *channel);

/* MOMENT_COUNT arrays of one value a node: on the back end, and as moments_fetch leaves them. */
void serialise_moments(const Archive *archive, const char *name, Layout layout, void *moments);
void serialise_field(const Archive *archive, const char *name, float *field, int64_t nodes);

void serialise_accelerator(const Archive *archive, Accelerator *accelerator);
void serialise_stopping(const Archive *archive, Stopping *stopping);
void serialise_model(const Archive *archive, CollisionModel *model);

/* These are Serialisers, of a DiffusionResult and an Outcome. */
Serialiser serialise_diffusion_result, serialise_outcome;
