#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "tests/faults/faults.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);
/* NOLINTEND(bugprone-reserved-identifier) */

enum { BLOCK_LIMIT = 1 << 16 };

static bool watching;
static _Atomic(void *) blocks[BLOCK_LIMIT]; /* a freed block leaves a gap */
static _Atomic int block_count;

void allocations_watch(void) {
  watching = true;
}

int allocations_held(void) {
  int held = 0;
  for (int i = 0; i < block_count; i++) held += blocks[i] != NULL;
  return held;
}

static void forget(const void *block) {
  for (int i = block_count - 1; block && i >= 0; i--)
    if (blocks[i] == block) {
      blocks[i] = NULL;
      return;
    }
}

const char *library_of(void *code) {
  struct dl_find_object object;
  return _dl_find_object(code, &object) == 0 ? object.dlfo_link_map->l_name : "unknown";
}

bool library_is_among(const char *library, const char *const *names) {
  while (*names && !strstr(library, *names)) names++;
  return *names;
}

typedef struct {
  bool fails, tracked;
} Verdict;

static Verdict judge(void *caller) {
  static const char *const KEEPING_POOLS[] = {"libgomp", "libglib", "ld-linux", "libstdc++",
                                              "libvtk",  "libtbb",  NULL};
  if (!watching) return (Verdict){false, false};
  const char *library = library_of(caller);
  const bool fails =
      !strstr(library, "libgomp") && fault_is_due(FAULT_ALLOCATION, *library ? basename(library) : "permea");
  if (fails) errno = ENOMEM;
  return (Verdict){fails, !library_is_among(library, KEEPING_POOLS)};
}

static void *track(Verdict verdict, void *block) {
  if (!block || !verdict.tracked) return block;
  const int index = block_count++;
  if (index >= BLOCK_LIMIT) abort();
  blocks[index] = block;
  return block;
}

static void *resize(void *caller, void *block, size_t size) {
  const Verdict verdict = judge(caller);
  if (verdict.fails) return NULL;
  forget(block);
  return track(verdict, __libc_realloc(block, size));
}

void *malloc(size_t size) {
  return resize(__builtin_return_address(0), NULL, size);
}

void *realloc(void *block, size_t size) {
  return resize(__builtin_return_address(0), block, size);
}

void *calloc(size_t count, size_t size) {
  const Verdict verdict = judge(__builtin_return_address(0));
  return verdict.fails ? NULL : track(verdict, __libc_calloc(count, size));
}

void *aligned_alloc(size_t alignment, size_t size) {
  const Verdict verdict = judge(__builtin_return_address(0));
  return verdict.fails ? NULL : track(verdict, __libc_memalign(alignment, size));
}

int posix_memalign(void **block, size_t alignment, size_t size) {
  const Verdict verdict = judge(__builtin_return_address(0));
  *block = verdict.fails ? NULL : track(verdict, __libc_memalign(alignment, size));
  return *block ? 0 : ENOMEM;
}

void free(void *block) {
  forget(block);
  __libc_free(block);
}
