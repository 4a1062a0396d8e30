#include "io/checksum.h"

#include <errno.h>
#include <locale.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "io/paths.h"
#include "io/volume/source.h"

struct Summing {
  const char *path;
  const RawLayout *raw;
  const volatile sig_atomic_t *interrupt;
  locale_t locale; /* the caller's, in which headers are read */
  pthread_t thread;
  bool has_thread;
  _Atomic bool abandoned;
  struct sha256_ctx state;
  Checksum checksum;
  Status status;
  Error error;
};

static bool goes_on(const Summing *sum) {
  return !sum->abandoned && (!sum->interrupt || !*sum->interrupt);
}

static Status add_file(Summing *sum, const char *path, Error *err) {
  FILE *file = fopen(path, "rb");
  if (!file) return read_error(path, errno, err);
  uint8_t block[1 << 17];
  while (goes_on(sum) && !feof(file) && !ferror(file))
    sha256_update(&sum->state, fread(block, 1, sizeof block, file), block);
  const int code = ferror(file) ? errno : 0;
  fclose(file);
  sum->checksum.files++;
  return code ? read_error(path, code, err) : STATUS_OK;
}

static Status add_scan(Summing *sum, const char *path, const RawLayout *raw, Error *err) {
  Volume *volume = NULL;
  TRY(volume_open(path, raw, &volume, NULL, err));
  struct stat entry;
  const bool is_header =
      stat(path, &entry) == 0 && S_ISREG(entry.st_mode) && !same_file(path, volume_file(volume, 0));
  Status status = is_header ? add_file(sum, path, err) : STATUS_OK;
  for (int64_t i = 0; volume_file(volume, i) && status == STATUS_OK; i++)
    status = add_file(sum, volume_file(volume, i), err);
  volume_close(volume);
  return status;
}

static void *take_sum(void *context) {
  Summing *sum = context;
  uselocale(sum->locale);
  sha256_init(&sum->state);
  sum->status =
      sum->raw ? add_scan(sum, sum->path, sum->raw, &sum->error) : add_file(sum, sum->path, &sum->error);
  uint8_t digest[SHA256_DIGEST_SIZE];
  sha256_digest(&sum->state, sizeof digest, digest);
  if (goes_on(sum)) base16_encode_update(sum->checksum.hex, sizeof digest, digest);
  return NULL;
}

Status checksum_begin(const char *path, const RawLayout *raw, const volatile sig_atomic_t *interrupt,
                      Summing **out, Error *err) {
  Summing *sum = *out = malloc(sizeof *sum);
  if (!sum) return error_memory(err, "the checksum");
  *sum = (Summing){path, raw, interrupt, uselocale((locale_t)0), .has_thread = false};
  if (omp_get_max_threads() == 1) {
    take_sum(sum);
    return checksum_result(sum, &(Checksum){.files = 0}, err);
  }
  const int code = pthread_create(&sum->thread, NULL, take_sum, sum);
  sum->has_thread = code == 0;
  return code == 0 ? STATUS_OK : error_set(err, STATUS_MACHINE, "cannot start a thread: %s", strerror(code));
}

void checksum_wait(Summing *summing) {
  if (!summing || !summing->has_thread) return;
  pthread_join(summing->thread, NULL);
  summing->has_thread = false;
}

Status checksum_result(Summing *summing, Checksum *checksum, Error *err) {
  checksum_wait(summing);
  if (summing->status == STATUS_OK) *checksum = summing->checksum;
  else *err = summing->error;
  return summing->status;
}

void checksum_destroy(Summing *summing) {
  if (summing) summing->abandoned = true;
  checksum_wait(summing);
  free(summing);
}
