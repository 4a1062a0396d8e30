/* The processes that share one run, called ranks, and what they say to each other. NULL is a single rank.
 *
 * Unless it says otherwise, a function here is collective: every rank must call it, in the same order. None
 * of them fails. A rank that cannot go on returns its error to main, which ends them all. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Comm Comm;

typedef enum { REDUCE_SUM, REDUCE_MIN, REDUCE_MAX } Reduction;

/* What a means of communication implements. Others use the functions below. */
typedef struct {
  void (*reduce)(Comm *comm, Reduction reduction, double *values, int64_t count);
  void (*send)(Comm *comm, int to, int tag, const void *data, size_t bytes);
  void (*receive)(Comm *comm, int from, int tag, void *data, size_t bytes);
  void (*wait)(Comm *comm); /* for every send and receive that has begun */
  void (*shrink)(Comm *comm, int size);
  void (*fail)(Comm *comm, Status status, Error *err); /* ends the run on every rank; it does not return */
} CommCalls;

enum { COMM_SCRATCH = 4 };

struct Comm {
  int rank, size;
  int local_rank, local_size; /* among the ranks on this machine */
  bool reaches_gpu;           /* messages may lie in a GPU's memory */
  double *scratch;            /* COMM_SCRATCH values a rank */
  const CommCalls *calls;
};

/* These four are not collective. The leader alone prints, and writes the files that are not in pieces. */
static inline int comm_size(const Comm *comm) {
  return comm ? comm->size : 1;
}

static inline int comm_rank(const Comm *comm) {
  return comm ? comm->rank : 0;
}

static inline bool comm_is_leader(const Comm *comm) {
  return comm_rank(comm) == 0;
}

static inline int comm_local_size(const Comm *comm) {
  return comm ? comm->local_size : 1;
}

/* Replaces each value by its sum, least or greatest over the ranks. */
void comm_reduce(Comm *comm, Reduction reduction, double *values, int64_t count);
double comm_sum(Comm *comm, double value);
double comm_min(Comm *comm, double value);
double comm_max(Comm *comm, double value);

/* The same for counts, which are exact up to 9e15. */
int64_t comm_total(Comm *comm, int64_t count);
void comm_totals(Comm *comm, int64_t *counts, int64_t length);

/* The sum of `count` over the ranks before this one. */
int64_t comm_exscan(Comm *comm, int64_t count);

/* Gives every rank the failure of the first that has one, so that all can recover from it together. */
Status comm_agree(Comm *comm, Status status, Error *err);

/* The items from `begin` up to `end`, which is left out. */
typedef struct {
  int64_t begin, end;
} Range;

static inline int64_t range_length(Range range) {
  return range.end - range.begin;
}

/* This rank's part of `count` items that are shared out evenly. Not collective. */
Range comm_share(const Comm *comm, int64_t count);

/* The ranks hold the parts of one list, each the items `held`. Copies the items `wanted` to `out`. The list
 * repeats once before its start and once after its end. Either range may be empty. */
void comm_fetch(Comm *comm, Range held, const void *items, Range wanted, void *out, size_t item_bytes);

/* Joins the ranks' lists, in order, into a new one on every rank, which the caller frees. */
Status comm_gather(Comm *comm, const void *items, int64_t count, size_t item_bytes, void **all,
                   int64_t *total, Error *err);

/* What is exchanged with one of the two neighbours in the ring of ranks. Either size may be zero. */
typedef struct {
  const void *outgoing;
  size_t outgoing_bytes;
  void *incoming;
  size_t incoming_bytes;
} Exchange;

/* Exchanges with the rank before and the rank after. Only neighbours take part, and the communicator has two
 * ranks or more. The memory must be left alone until comm_exchange_end. */
void comm_exchange_begin(Comm *comm, const Exchange exchanges[2]);
void comm_exchange_end(Comm *comm);
void comm_exchange(Comm *comm, const Exchange exchanges[2]);

/* Leaves at most `size` ranks in the communicator. On the others it does not return. */
void comm_shrink(Comm *comm, int size);

#ifdef __cplusplus
}
#endif
