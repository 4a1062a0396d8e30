/* What the libFuzzer targets share. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* Whether a call succeeded. One that failed must have said why. */
static inline bool succeeded(Status status, const Error *err) {
  REQUIRE(status == STATUS_OK || err->message[0]);
  return status == STATUS_OK;
}

/* The input up to its first zero byte, which the caller frees. */
static inline char *fuzz_text(const uint8_t *bytes, size_t length) {
  char *text = strndup((const char *)bytes, length);
  REQUIRE(text);
  return text;
}

/* The input as a file in memory, which the caller closes. */
typedef struct {
  int descriptor;
  char path[32];
} FuzzFile;

static inline FuzzFile fuzz_file(const uint8_t *bytes, size_t length) {
  FuzzFile file = {memfd_create("input", 0), ""};
  REQUIRE(file.descriptor >= 0 && write(file.descriptor, bytes, length) == (ssize_t)length);
  snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
  return file;
}
