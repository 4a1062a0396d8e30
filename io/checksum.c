#include "io/checksum.h"

#include <errno.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdio.h>
#include <sys/stat.h>

#include "io/paths.h"
#include "io/volume/source.h"

typedef struct {
  struct sha256_ctx state;
  const volatile sig_atomic_t *interrupt;
  int64_t files;
} Sum;

static bool goes_on(const Sum *sum) {
  return !sum->interrupt || !*sum->interrupt;
}

static Status add_file(Sum *sum, const char *path, Error *err) {
  FILE *file = fopen(path, "rb");
  if (!file) return read_error(path, errno, err);
  uint8_t block[1 << 17];
  while (goes_on(sum) && !feof(file) && !ferror(file))
    sha256_update(&sum->state, fread(block, 1, sizeof block, file), block);
  const int code = ferror(file) ? errno : 0;
  fclose(file);
  sum->files++;
  return code ? read_error(path, code, err) : STATUS_OK;
}

static Status add_scan(Sum *sum, const char *path, const RawLayout *raw, Error *err) {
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

Status checksum_input(const char *path, const RawLayout *raw, const volatile sig_atomic_t *interrupt,
                      Checksum *checksum, Error *err) {
  Sum sum = {.interrupt = interrupt};
  sha256_init(&sum.state);
  TRY(raw ? add_scan(&sum, path, raw, err) : add_file(&sum, path, err));
  uint8_t digest[SHA256_DIGEST_SIZE];
  sha256_digest(&sum.state, sizeof digest, digest);
  *checksum = (Checksum){.files = sum.files};
  if (goes_on(&sum)) base16_encode_update(checksum->hex, sizeof digest, digest);
  return STATUS_OK;
}
