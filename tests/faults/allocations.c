#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "tests/faults/faults.h"

/* NOLINTBEGIN(clang-diagnostic-reserved-identifier) */
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);
/* NOLINTEND(clang-diagnostic-reserved-identifier) */

enum { SLOT_BITS = 16, WINDOW = 32 };

static bool watching;
static _Atomic(void *) slots[(1 << SLOT_BITS) + WINDOW];
static _Atomic int held;

void allocations_watch(void) {
  watching = true;
}

int allocations_held(void) {
  return held;
}

/* A block is kept in one of the few slots that follow the hash of its address. */
static bool replace_slot(const void *block, void *from, void *to) {
  const uint64_t first = (uint64_t)(uintptr_t)block * 0x9E3779B97F4A7C15U >> (64 - SLOT_BITS);
  for (uint64_t i = first; i < first + WINDOW; i++)
    if (slots[i] == from && atomic_compare_exchange_strong(&slots[i], &(void *){from}, to)) return true;
  return false;
}

static void forget(void *block) {
  if (block && replace_slot(block, block, NULL)) held--;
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
  if (!replace_slot(block, NULL, block)) abort();
  held++;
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
