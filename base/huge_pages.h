/* Large arrays cost far less to fill, search and free if the system backs them with huge pages. */
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

/* As calloc. The pages are only asked for, so a refusal does no harm. */
static inline void *huge_calloc(size_t count, size_t size) {
  const size_t page = 2 << 20, bytes = count * size;
  char *memory = calloc(count, size);
  const size_t lead = -(uintptr_t)memory % page;
  if (memory && bytes >= 4 * page) (void)madvise(memory + lead, (bytes - lead) / page * page, MADV_HUGEPAGE);
  return memory;
}

/* The system hands out fresh pages far sooner to all threads than to one copy. It overwrites some bytes. */
static inline void huge_touch(void *memory, size_t bytes) {
#pragma omp parallel for
  for (size_t i = 0; i < bytes; i += 4096) ((char *)memory)[i] = 0;
}
