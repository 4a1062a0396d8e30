/* Moves an array that the ranks share to or from the leader's file, a chunk at a time, so that no rank holds
 * the whole. */
#pragma once

#include "src/checkpoint/store.h"

typedef struct {
  Comm *comm;
  Store *store; /* on the leader alone */
  char *chunks; /* two of STORE_CHUNK_BYTES */
} Stream;

/* Collective, to its end even after a failure. */
void stream_distributed(const Stream *stream, const Archive *at, DistributedArray array);
