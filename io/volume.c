/* Tells the formats apart, and hands each request to the reader that suits the volume. */
#include "io/volume.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "io/paths.h"
#include "io/text_file.h"
#include "io/volume/array.h"
#include "io/volume/flat.h"
#include "io/volume/tiff_page.h"

struct VolumeReader {
  const Volume *volume;
  FlatReader flat;
  TiffReader tiff;
};

/* Files that users bring and that are not read here, by their first bytes. */
static const struct {
  const char *magic, *advice;
} FOREIGN[] = {
    {"PK\3\4", "a zip archive; unzip it and give the TIFF or the folder of slices inside"},
    {"\x1f\x8b\x08", "a gzip archive; unpack it and give the file inside"},
    {"\x89PNG", "a PNG picture; save the stack as TIFF (in Fiji: File > Save As > Tiff)"},
    {"\xff\xd8\xff", "a JPEG picture; save the stack as TIFF (in Fiji: File > Save As > Tiff)"},
    {"\x89HDF", "an HDF5 or netCDF file; export the volume as TIFF or raw"},
    {"# AmiraMesh", "an Amira file; export the volume as 3D TIFF or raw"},
    {"# Avizo", "an Avizo file; export the volume as 3D TIFF or raw"},
    {"\x93NUMPY", "a NumPy array; save it with tifffile.imwrite"},
    {"version https://git-lfs", "a Git LFS pointer, not the scan itself; fetch the scan with git lfs pull"},
};

static Status open_raw(Volume *volume, const char *path, const RawLayout *raw, int64_t bytes, Error *err) {
  if (raw->size[0] == 0 || raw->type == SCALAR_UNSTATED)
    return error_set(err, STATUS_INPUT,
                     "%s (%" PRId64
                     " bytes) is not a TIFF, MetaImage or NRRD file with a header; if it is a raw volume, "
                     "give both --raw-shape X,Y,Z and --raw-type (such as uint8, uint16 or float32)",
                     path, bytes);
  if (raw->endian == ENDIAN_UNSTATED && scalar_bytes(raw->type) > 1)
    return error_set(err, STATUS_INPUT, "--raw-type %s needs --raw-endian little or big",
                     SCALAR_NAMES[raw->type]);
  memcpy(volume->info.size, raw->size, sizeof raw->size);
  volume->info.type = raw->type;
  volume->flat.endian = raw->endian;
  TRY(volume_add_file(volume, path, err));
  return flat_prepare(volume, "raw", "--raw-shape and --raw-type", err);
}

static Status open_any(Volume *volume, const char *path, const RawLayout *raw, Messages *messages,
                       Error *err) {
  struct stat entry;
  if (stat(path, &entry) != 0) return read_error(path, errno, err);
  const bool folder = S_ISDIR(entry.st_mode);
  if (!folder && !S_ISREG(entry.st_mode))
    return error_set(err, STATUS_INPUT, "%s is a pipe or a device; give a file or a folder", path);
  if (!folder && entry.st_size == 0) return error_set(err, STATUS_INPUT, "%s is empty", path);
  char start[32] = "";
  if (!folder) TRY(file_read_start(path, start, sizeof start, &(size_t){0}, err));
  const bool tiff = !memcmp(start, "II*", 4) || !memcmp(start, "MM\0*", 4) || !memcmp(start, "II+", 4) ||
                    !memcmp(start, "MM\0+", 4);
  const bool nrrd = !memcmp(start, "NRRD", 4) || has_extension(path, ".nrrd") || has_extension(path, ".nhdr");
  const bool meta = has_extension(path, ".mhd") || has_extension(path, ".mha");
  const bool stated = raw->size[0] != 0 || raw->type != SCALAR_UNSTATED || raw->endian != ENDIAN_UNSTATED;
  if (stated && (folder || tiff || nrrd || meta))
    return error_set(err, STATUS_INPUT,
                     "%s is not a raw file; leave out --raw-shape, --raw-type and --raw-endian", path);
  if (folder) return tiff_folder_open(volume, path, messages, err);
  if (tiff) return tiff_stack_open(volume, path, messages, err);
  if (nrrd) return nrrd_open(volume, path, err);
  if (meta) return metaimage_open(volume, path, messages, err);
  for (size_t i = 0; !stated && i < sizeof FOREIGN / sizeof *FOREIGN; i++)
    if (!memcmp(start, FOREIGN[i].magic, strlen(FOREIGN[i].magic)))
      return error_set(err, STATUS_INPUT, "%s is %s", path, FOREIGN[i].advice);
  return open_raw(volume, path, raw, entry.st_size, err);
}

Status volume_open(const char *path, const RawLayout *raw, Volume **out, Messages *messages, Error *err) {
  *out = NULL;
  Volume *volume = calloc(1, sizeof *volume);
  if (!volume) return error_memory(err, "the volume");
  const Status status = open_any(volume, path, raw, messages, err);
  if (status == STATUS_OK) *out = volume;
  else volume_close(volume);
  return status;
}

Status volume_wrap(const VolumeArray *array, Volume **out, Error *err) {
  Volume volume = {.array = NULL};
  *out = NULL;
  TRY(array_open(&volume, array, err));
  if (!(*out = malloc(sizeof volume))) return error_memory(err, "the volume");
  **out = volume;
  return STATUS_OK;
}

void volume_close(Volume *volume) {
  if (!volume) return;
  for (int64_t i = 0; i < volume->file_count; i++) free(volume->files[i]);
  free(volume->files);
  free(volume->directories);
  free(volume);
}

const VolumeInfo *volume_info(const Volume *volume) {
  return &volume->info;
}

const char *volume_file(const Volume *volume, int64_t index) {
  return index < volume->file_count ? volume->files[index] : NULL;
}

Status volume_reader_create(const Volume *volume, VolumeReader **out, Error *err) {
  *out = calloc(1, sizeof **out);
  if (!*out) return error_memory(err, "a reader");
  (*out)->volume = volume;
  return STATUS_OK;
}

void volume_reader_destroy(VolumeReader *reader) {
  if (!reader) return;
  flat_reader_release(&reader->flat);
  tiff_reader_release(&reader->tiff);
  free(reader);
}

Status volume_read(VolumeReader *reader, const Box *box, int64_t z, void *samples, Error *err) {
  if (reader->volume->array) {
    array_read(reader->volume->array, box, z, samples);
    return STATUS_OK;
  }
  return reader->volume->is_flat ? flat_read(&reader->flat, reader->volume, box, z, samples, err)
                                 : tiff_read(&reader->tiff, reader->volume, box, z, samples, err);
}
