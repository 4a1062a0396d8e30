#include "io/checksum.h"

#include <errno.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "io/paths.h"

struct Summing {
  const char *path;
  Volume *volume; /* of a scan */
  const volatile sig_atomic_t *interrupt;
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

static Status add_scan(Summing *sum, Error *err) {
  const Volume *volume = sum->volume;
  struct stat entry;
  bool unlisted = stat(sum->path, &entry) == 0 && S_ISREG(entry.st_mode);
  for (int64_t i = 0; unlisted && volume_file(volume, i); i++)
    unlisted = !same_file(sum->path, volume_file(volume, i));
  if (unlisted) TRY(add_file(sum, sum->path, err));
  for (int64_t i = 0; volume_file(volume, i); i++) TRY(add_file(sum, volume_file(volume, i), err));
  return STATUS_OK;
}

static void *take_sum(void *context) {
  Summing *sum = context;
  sha256_init(&sum->state);
  sum->status = sum->volume ? add_scan(sum, &sum->error) : add_file(sum, sum->path, &sum->error);
  uint8_t digest[SHA256_DIGEST_SIZE];
  sha256_digest(&sum->state, sizeof digest, digest);
  if (goes_on(sum)) base16_encode_update(sum->checksum.hex, sizeof digest, digest);
  return NULL;
}

Status checksum_begin(const char *path, const RawLayout *raw, const volatile sig_atomic_t *interrupt,
                      Summing **out, Error *err) {
  Summing *sum = *out = malloc(sizeof *sum);
  if (!sum) return error_memory(err, "the checksum");
  *sum = (Summing){path, NULL, interrupt, .has_thread = false};
  /* Not on the sum's own thread, which must stay out of libhdf5 while the caller saves a checkpoint. */
  if (raw) TRY(volume_open(path, raw, &sum->volume, NULL, err));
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
  if (summing) volume_close(summing->volume);
  free(summing);
}
