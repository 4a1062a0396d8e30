/* Any bytes as a scan's file give a volume within the limits, whose slices can be read, or a message. As a
 * scanner's header they give a voxel size or a reason, and as a raw file's name a layout. */
#include <math.h>

#include "io/volume.h"
#include "io/volume/raw.h"
#include "io/volume/scanner_scale.h"
#include "tests/fuzz/fuzz.h"

enum { SLICE_BYTE_LIMIT = 1 << 16, SLICE_LIMIT = 4 };

static void read_slices(const Volume *volume) {
  const int64_t *size = volume->info.size;
  const size_t bytes = (size_t)(size[0] * size[1]) * scalar_bytes(volume->info.type);
  if (bytes > SLICE_BYTE_LIMIT) return;
  void *slice = malloc(bytes);
  VolumeReader *reader = NULL;
  Error err = {""};
  REQUIRE(slice && volume_reader_create(volume, &reader, &err) == STATUS_OK);
  for (int64_t z = 0; z < size[2] && z < SLICE_LIMIT; z++) {
    const Box box = {{z % 2 * size[0] / 2, z % 2 * size[1] / 3, 0}, {size[0], size[1], size[2]}};
    if (!succeeded(volume_read(reader, &box, z, slice, &err), &err)) break;
  }
  volume_reader_destroy(reader);
  free(slice);
}

/* MetaImage is known by its extension, which a file in memory lacks. */
static Status open_input(const char *path, bool meta, Volume **volume, Error *err) {
  if (!meta) return volume_open(path, &(RawLayout){.type = SCALAR_UNSTATED}, volume, NULL, err);
  REQUIRE(*volume = calloc(1, sizeof **volume));
  return metaimage_open(*volume, path, NULL, err);
}

static void check_scale(const VolumeInfo *info) {
  for (int axis = 0; axis < 3; axis++) REQUIRE(isfinite(info->voxel_m[axis]) && info->voxel_m[axis] >= 0);
}

static void read_scanner_header(const char *path, ScannerKind kind) {
  ScannerHeader header;
  Error err = {""};
  REQUIRE(scanner_header_read(path, kind, &header, &err) == STATUS_OK);
  REQUIRE(*header.problem.message || (header.spacing[0] > 0 && header.unit_m > 0 && header.size[0] > 0));
  Volume volume = {{.size = {4, 3, 2}}, .files = (char *[]){"plug_rec0007.bmp"}, .file_count = 1};
  REQUIRE(scanner_scale(&volume, &(ScannerHeaders){&header, 1, 1}, (Numbering){7, 1}, NULL, &err) ==
          STATUS_OK);
  check_scale(&volume.info);
  free(volume.scanner_header);
  ScannerData data;
  if (kind >= SCANNER_PHOENIX && succeeded(scanner_data_read(path, kind, &data, &err), &err))
    REQUIRE(data.type >= SCALAR_UINT8 && data.type <= SCALAR_FLOAT64 && data.flat.offset >= 0 &&
            !strchr(data.name, '/'));
}

/* Scanners' headers too are known by their extensions. */
static void read_as_text(const uint8_t *bytes, size_t length, const char *path) {
  static const char *const SIGNS[] = {
      [SCANNER_SKYSCAN] = "[Reconstruction]", "[XTekCT]", "[VolumeData]", "{volume"};
  char *text = fuzz_text(bytes, length);
  for (ScannerKind kind = SCANNER_SKYSCAN; kind <= SCANNER_VGI; kind++)
    if (strstr(text, SIGNS[kind])) read_scanner_header(path, kind);
  if (length <= NAME_MAX) {
    const RawLayout layout = raw_layout_of_name(text);
    REQUIRE(layout.size[0] >= 0 && layout.size[1] >= 0 && layout.size[2] >= 0 &&
            layout.type <= SCALAR_FLOAT64);
  }
  free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  if (memmem(bytes, length, "\x89HDF", 4)) return 0; /* libhdf5 does that parsing */
  const FuzzFile file = fuzz_file(bytes, length);
  read_as_text(bytes, length, file.path);
  Volume *volume = NULL;
  Error err = {""};
  if (succeeded(open_input(file.path, memmem(bytes, length, "DimSize", 7), &volume, &err), &err)) {
    for (int axis = 0; axis < 3; axis++)
      REQUIRE(volume->info.size[axis] >= 1 && volume->info.size[axis] <= SIDE_LIMIT);
    check_scale(&volume->info);
    if (volume->file_count == 1 && strcmp(volume->files[0], file.path) == 0) read_slices(volume);
  }
  volume_close(volume);
  close(file.descriptor);
  return 0;
}
