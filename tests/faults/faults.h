/* A library to preload into permea, which runs it again and again and fails one more call each time. See
 * tests/cli/test_faults.py. */
#pragma once

#include <stdbool.h>

typedef enum { FAULT_ALLOCATION, FAULT_WRITE } FaultKind;

/* Counts a call, and tells whether it is the one to fail. */
bool fault_is_due(FaultKind kind, const char *what);

/* The file that holds this code; empty for the program itself. */
const char *library_of(void *code);
bool library_is_among(const char *library, const char *const *names);

/* Starts to track blocks of memory, and tells how many of them are still held. */
void allocations_watch(void);
int allocations_held(void);
