#include "base/comm.h"

#include <stdlib.h>
#include <string.h>

enum { TAG_DOWN, TAG_UP, TAG_FETCH };

void comm_reduce(Comm *comm, Reduction reduction, double *values, int64_t count) {
  if (comm_size(comm) > 1) comm->calls->reduce(comm, reduction, values, count);
}

static double reduce_one(Comm *comm, Reduction reduction, double value) {
  comm_reduce(comm, reduction, &value, 1);
  return value;
}

double comm_sum(Comm *comm, double value) {
  return reduce_one(comm, REDUCE_SUM, value);
}

double comm_min(Comm *comm, double value) {
  return reduce_one(comm, REDUCE_MIN, value);
}

double comm_max(Comm *comm, double value) {
  return reduce_one(comm, REDUCE_MAX, value);
}

int64_t comm_total(Comm *comm, int64_t count) {
  comm_totals(comm, &count, 1);
  return count;
}

void comm_totals(Comm *comm, int64_t *counts, int64_t length) {
  enum { CHUNK = 4096 };
  for (int64_t first = 0; comm_size(comm) > 1 && first < length; first += CHUNK) {
    double values[CHUNK];
    const int64_t part = length - first < CHUNK ? length - first : CHUNK;
    for (int64_t i = 0; i < part; i++) values[i] = (double)counts[first + i];
    comm_reduce(comm, REDUCE_SUM, values, part);
    for (int64_t i = 0; i < part; i++) counts[first + i] = (int64_t)values[i];
  }
}

/* A table with a row for each rank. */
static const double *tabulate(Comm *comm, const double row[COMM_SCRATCH]) {
  if (comm_size(comm) == 1) return row;
  memset(comm->scratch, 0, (size_t)comm->size * COMM_SCRATCH * sizeof *row);
  memcpy(comm->scratch + (size_t)comm->rank * COMM_SCRATCH, row, COMM_SCRATCH * sizeof *row);
  comm_reduce(comm, REDUCE_SUM, comm->scratch, (int64_t)comm->size * COMM_SCRATCH);
  return comm->scratch;
}

int64_t comm_exscan(Comm *comm, int64_t count) {
  const double row[COMM_SCRATCH] = {(double)count}, *table = tabulate(comm, row);
  int64_t before = 0;
  for (int64_t rank = 0; comm_size(comm) > 1 && rank < comm->rank; rank++)
    before += (int64_t)table[rank * COMM_SCRATCH];
  return before;
}

Status comm_agree(Comm *comm, Status status, Error *err) {
  if (comm_size(comm) == 1) return status;
  const int first = (int)comm_min(comm, status == STATUS_OK ? comm->size : comm->rank);
  if (first == comm->size) return STATUS_OK;
  struct {
    Status status;
    Error error;
  } own = {status, {""}}, agreed = own;
  if (first == comm->rank) own.error = *err;
  comm_fetch(comm, (Range){0, first == comm->rank}, &own, (Range){0, 1}, &agreed, sizeof own);
  *err = agreed.error;
  return agreed.status;
}

Range comm_share(const Comm *comm, int64_t count) {
  return (Range){count * comm_rank(comm) / comm_size(comm), count * (comm_rank(comm) + 1) / comm_size(comm)};
}

/* The part of `held` that is wanted, if the list is moved along by `shift`. */
static Range overlap(Range held, Range wanted, int64_t shift) {
  return (Range){held.begin > wanted.begin - shift ? held.begin : wanted.begin - shift,
                 held.end < wanted.end - shift ? held.end : wanted.end - shift};
}

void comm_fetch(Comm *comm, Range held, const void *items, Range wanted, void *out, size_t item_bytes) {
  const double own[] = {(double)held.begin, (double)held.end, (double)wanted.begin, (double)wanted.end};
  const double *table = tabulate(comm, own);
  int64_t length = 0;
  for (int64_t rank = 0; rank < comm_size(comm); rank++)
    if (table[rank * COMM_SCRATCH + 1] > (double)length) length = (int64_t)table[rank * COMM_SCRATCH + 1];
  for (int rank = 0; rank < comm_size(comm); rank++)
    for (int turn = -1; turn <= 1; turn++) {
      const double *row = table + (size_t)rank * COMM_SCRATCH;
      const Range sent = overlap(held, (Range){(int64_t)row[2], (int64_t)row[3]}, turn * length),
                  taken = overlap((Range){(int64_t)row[0], (int64_t)row[1]}, wanted, turn * length);
      const size_t from = (size_t)(sent.begin - held.begin) * item_bytes,
                   to = (size_t)(taken.begin + turn * length - wanted.begin) * item_bytes;
      if (rank == comm_rank(comm)) {
        if (range_length(sent) > 0)
          memcpy((char *)out + to, (const char *)items + from, (size_t)range_length(sent) * item_bytes);
        continue;
      }
      if (range_length(taken) > 0)
        comm->calls->receive(comm, rank, TAG_FETCH, (char *)out + to,
                             (size_t)range_length(taken) * item_bytes);
      if (range_length(sent) > 0)
        comm->calls->send(comm, rank, TAG_FETCH, (const char *)items + from,
                          (size_t)range_length(sent) * item_bytes);
    }
  if (comm_size(comm) > 1) comm->calls->wait(comm);
}

Status comm_gather(Comm *comm, const void *items, int64_t count, size_t item_bytes, void **all,
                   int64_t *total, Error *err) {
  const int64_t before = comm_exscan(comm, count);
  *total = comm_total(comm, count);
  *all = calloc((size_t)*total + 1, item_bytes);
  if (!*all) return error_memory(err, "what the other ranks send");
  comm_fetch(comm, (Range){before, before + count}, items, (Range){0, *total}, *all, item_bytes);
  return STATUS_OK;
}

void comm_exchange_begin(Comm *comm, const Exchange exchanges[2]) {
  for (int side = 0; side < 2; side++) {
    const Exchange *exchange = &exchanges[side];
    const int other = (comm->rank + (side ? 1 : comm->size - 1)) % comm->size;
    comm->calls->receive(comm, other, side ? TAG_DOWN : TAG_UP, exchange->incoming, exchange->incoming_bytes);
    comm->calls->send(comm, other, side ? TAG_UP : TAG_DOWN, exchange->outgoing, exchange->outgoing_bytes);
  }
}

void comm_exchange_end(Comm *comm) {
  comm->calls->wait(comm);
}

void comm_exchange(Comm *comm, const Exchange exchanges[2]) {
  comm_exchange_begin(comm, exchanges);
  comm_exchange_end(comm);
}

void comm_shrink(Comm *comm, int size) {
  if (size < comm_size(comm)) comm->calls->shrink(comm, size);
}
