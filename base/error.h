/* How every fallible function reports: a status, and a message that tells the user what to change. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* The values are the program's exit statuses. */
typedef enum {
  STATUS_OK = 0,
  STATUS_MACHINE = 1,     /* memory, disk or GPU */
  STATUS_INPUT = 2,       /* bad usage or a bad file */
  STATUS_UNCONVERGED = 3, /* a run ended without a converged answer */
} Status;

enum { ERROR_LENGTH = 1024 };

/* Written only on failure. The message starts in lower case and has no final full stop. */
typedef struct {
  char message[ERROR_LENGTH];
} Error;

void error_format(Error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Sets the message and yields `status`. A macro, so that static analysis sees which status is returned. */
#define error_set(err, status, ...) (error_format((err), __VA_ARGS__), (Status)(status))

/* For a failed allocation; `what` completes "out of memory for ...". */
#define error_memory(err, what) error_set((err), STATUS_MACHINE, "out of memory for %s", (what))

/* Returns a failure to the caller. Only for use where the function owns nothing that needs releasing. */
#define TRY(call)                         \
  do {                                    \
    const Status tried = (call);          \
    if (tried != STATUS_OK) return tried; \
  } while (0)

#ifdef __cplusplus
}
#endif
