/* A checkpoint's file: named arrays in HDF5, each with a checksum. One process has it open. Messages give the
 * reason alone, without the file's name. */
#pragma once

#include "src/solver/checkpointer.h"

enum { STORE_FORMAT = 2 };

/* The most that is moved at once. */
enum { STORE_CHUNK_BYTES = 1 << 20 };

typedef struct Store Store;

/* For writing or for reading. The caller calls store_close, after a failure too. */
Status store_create(const char *path, Store **out, Error *err);
Status store_open(const char *path, Store **out, Error *err);

/* Passes on `status`. A file that is written is on the disk when this succeeds. It accepts NULL. */
Status store_close(Store *store, Status status, Error *err);

/* Turns to an array. In reading, a *length of -1 is filled in, and any other must match. */
Status store_select(Store *store, const char *name, ItemType type, int64_t *length, Error *err);

/* Writes or reads the array's next items. After the last, it stores or checks the checksum. */
Status store_move(Store *store, void *items, int64_t count, Error *err);

/* Reads every array, for its checksum. */
Status store_verify(Store *store, Error *err);
