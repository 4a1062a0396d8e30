#include "io/volume/vol.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "io/volume/flat.h"
#include "io/volume/scanner_scale.h"

static const char *const VGI[] = {".vgi", ".VGI"}, *const PCR[] = {".pcr", ".PCR"},
                         *const VOL[] = {".vol", ".VOL"};

/* Whether the start of `path`, with another ending, names a file. */
static bool find(const char *path, const char *end, const char *ending, char found[PATH_MAX]) {
  struct stat entry;
  return snprintf(found, PATH_MAX, "%.*s%s", (int)(end - path), path, ending) < PATH_MAX &&
         stat(found, &entry) == 0 && S_ISREG(entry.st_mode);
}

static bool find_twin(const char *path, const char *const extensions[2], char found[PATH_MAX]) {
  const char *dot = strrchr(path, '.');
  return dot && (find(path, dot, extensions[0], found) || find(path, dot, extensions[1], found));
}

bool vol_has_header(const char *path) {
  char found[PATH_MAX];
  return find_twin(path, VGI, found) || find_twin(path, PCR, found);
}

/* A pair that was renamed together outweighs the name in the header, which may now be another scan's. */
static Status find_data(const char *header, const ScannerData *data, char found[PATH_MAX], Error *err) {
  const bool names_vol = !*data->name || has_extension(data->name, ".vol");
  if ((names_vol && find_twin(header, VOL, found)) || find(header, basename(header), data->name, found))
    return STATUS_OK;
  return error_set(err, STATUS_INPUT,
                   "%s describes %s, which is not beside it; put it there, or give the folder of the slices",
                   header, *data->name ? data->name : "a .vol file");
}

/* If there are both headers, they must agree. */
static Status read_scale(Volume *volume, ScannerHeaders *headers, Error *err) {
  const char *header = volume->scanner_header;
  char other[PATH_MAX];
  TRY(scanner_headers_add(headers, header, err));
  if (find_twin(header, scanner_kind(header) == SCANNER_VGI ? PCR : VGI, other))
    TRY(scanner_headers_add(headers, other, err));
  return scanner_scale(volume, headers, (Numbering){0, 0}, NULL, err);
}

Status vol_open(Volume *volume, const char *path, Error *err) {
  char found[PATH_MAX];
  const bool is_data =
      scanner_kind(path) == SCANNER_NONE && (find_twin(path, VGI, found) || find_twin(path, PCR, found));
  const char *header = volume->scanner_header = strdup(is_data ? found : path);
  if (!header) return error_memory(err, "the list of files");
  ScannerData data;
  TRY(scanner_data_read(header, scanner_kind(header), &data, err));
  if (!is_data) TRY(find_data(header, &data, found, err));
  TRY(volume_add_file(volume, is_data ? path : found, err));
  memcpy(volume->info.size, data.size, sizeof data.size);
  volume->info.type = data.type;
  volume->flat = data.flat;
  TRY(flat_prepare(volume, scanner_kind(header) == SCANNER_VGI ? "VGStudio volume" : "phoenix volume",
                   basename(header), err));
  ScannerHeaders headers = {.count = 0};
  const Status status = read_scale(volume, &headers, err);
  free(headers.items);
  return status;
}
