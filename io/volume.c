/* Tells the formats apart, and hands each request to the reader that suits the volume. */
#include "io/volume.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "io/paths.h"
#include "io/text_file.h"
#include "io/volume/array.h"
#include "io/volume/dicom_file.h"
#include "io/volume/flat.h"
#include "io/volume/hdf5_dataset.h"
#include "io/volume/picture.h"
#include "io/volume/raw.h"
#include "io/volume/tiff_page.h"
#include "io/volume/vol.h"

struct VolumeReader {
  const Volume *volume;
  FlatReader flat;
  TiffReader tiff;
};

typedef enum {
  FORMAT_RAW,
  FORMAT_FOLDER,
  FORMAT_TIFF,
  FORMAT_NRRD,
  FORMAT_METAIMAGE,
  FORMAT_AMIRA,
  FORMAT_NPY,
  FORMAT_HDF5,
  FORMAT_DICOM,
  FORMAT_PICTURE,
  FORMAT_VOL
} Format;

/* MATLAB puts a block of its own before the HDF5 signature. */
enum { USER_BLOCK_BYTES = 512, START_BYTES = USER_BLOCK_BYTES + 8 };

static bool starts_with(const char *start, const char *magic) {
  return !memcmp(start, magic, strlen(magic));
}

/* `stated` says that the user describes the file as raw, which outweighs the weakest signs. */
static Format format_of(const char *path, const char start[START_BYTES], bool stated) {
  if (!memcmp(start, "II*", 4) || !memcmp(start, "MM\0*", 4) || !memcmp(start, "II+", 4) ||
      !memcmp(start, "MM\0+", 4))
    return dicom_has_magic(start) ? FORMAT_DICOM : FORMAT_TIFF; /* a DICOM preamble may pose as a TIFF */
  if (starts_with(start, "NRRD") || has_extension(path, ".nrrd") || has_extension(path, ".nhdr"))
    return FORMAT_NRRD;
  if (has_extension(path, ".mhd") || has_extension(path, ".mha")) return FORMAT_METAIMAGE;
  if (starts_with(start, "# AmiraMesh") || starts_with(start, "# Avizo")) return FORMAT_AMIRA;
  if (starts_with(start, "\x93NUMPY")) return FORMAT_NPY;
  if (starts_with(start, "\x89HDF\r\n") || starts_with(start + USER_BLOCK_BYTES, "\x89HDF\r\n"))
    return FORMAT_HDF5;
  if (has_extension(path, ".vgi") || has_extension(path, ".pcr")) return FORMAT_VOL;
  if (stated) return FORMAT_RAW;
  if (has_extension(path, ".vol")) return vol_has_header(path) ? FORMAT_VOL : FORMAT_RAW;
  if (has_extension(path, ".raw")) return FORMAT_RAW;
  if (dicom_has_magic(start) || has_extension(path, ".dcm")) return FORMAT_DICOM;
  return picture_has_magic(start) ? FORMAT_PICTURE : FORMAT_RAW;
}

/* Files that users bring and that are not read here. */
static Status refuse_foreign(const char *path, const char start[START_BYTES], Error *err) {
  const char *advice = starts_with(start, "PK\3\4")
                           ? "a zip archive; unzip it and give the volume or the folder of slices inside"
                       : starts_with(start, "CDF\1") || starts_with(start, "CDF\2")
                           ? "a classic netCDF file; convert it with nccopy -k netCDF-4"
                       : starts_with(start, "version https://git-lfs")
                           ? "a Git LFS pointer, not the scan itself; fetch the scan with git lfs pull"
                       : has_extension(path, ".log") || has_extension(path, ".xtekct")
                           ? "a log, not the scan itself; give the folder of the slices"
                           : NULL;
  return advice ? error_set(err, STATUS_INPUT, "%s is %s", path, advice) : STATUS_OK;
}

static Status open_any(Volume *volume, const char *path, const RawLayout *raw, Messages *messages,
                       Error *err) {
  struct stat entry;
  if (stat(path, &entry) != 0) return read_error(path, errno, err);
  const bool folder = S_ISDIR(entry.st_mode);
  if (!folder && !S_ISREG(entry.st_mode))
    return error_set(err, STATUS_INPUT, "%s is a pipe or a device; give a file or a folder", path);
  if (!folder && entry.st_size == 0) return error_set(err, STATUS_INPUT, "%s is empty", path);
  char start[START_BYTES] = "";
  if (!folder) TRY(file_read_start(path, start, sizeof start, &(size_t){0}, err));
  const bool stated = raw->size[0] != 0 || raw->type != SCALAR_UNSTATED || raw->endian != ENDIAN_UNSTATED;
  const Format format = folder ? FORMAT_FOLDER : format_of(path, start, stated);
  if (stated && format != FORMAT_RAW)
    return error_set(err, STATUS_INPUT,
                     "%s is not a raw file; leave out --raw-shape, --raw-type and --raw-endian", path);
  if (*raw->dataset && format != FORMAT_HDF5)
    return error_set(err, STATUS_INPUT, "%s is not an HDF5 file; leave out --dataset", path);
  switch (format) {
    case FORMAT_FOLDER:
      return folder_open(volume, path, messages, err);
    case FORMAT_TIFF:
      return tiff_stack_open(volume, path, messages, err);
    case FORMAT_NRRD:
      return nrrd_open(volume, path, err);
    case FORMAT_METAIMAGE:
      return metaimage_open(volume, path, messages, err);
    case FORMAT_AMIRA:
      return amira_open(volume, path, err);
    case FORMAT_NPY:
      return npy_open(volume, path, err);
    case FORMAT_HDF5:
      return hdf5_open(volume, path, raw->dataset, err);
    case FORMAT_VOL:
      return vol_open(volume, path, err);
    case FORMAT_DICOM:
      TRY(volume_add_file(volume, path, err));
      return dicom_open(volume, path, messages, err);
    case FORMAT_PICTURE:
      TRY(volume_add_file(volume, path, err));
      return picture_describe_slices(volume, messages, err);
    case FORMAT_RAW:
      break;
  }
  if (!stated) TRY(refuse_foreign(path, start, err));
  const bool gzip = starts_with(start, "\x1f\x8b\x08") && (!stated || has_extension(path, ".gz"));
  return raw_open(volume, path, *raw, entry.st_size, gzip, messages, err);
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
  Volume volume = {.reader = READ_ARRAY};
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
  free(volume->scanner_header);
  free(volume->starts);
  free(volume->directories);
  hdf5_close(volume->dataset);
  if (volume->mapping) munmap(volume->mapping, volume->mapped_bytes);
  free(volume);
}

const VolumeInfo *volume_info(const Volume *volume) {
  return &volume->info;
}

const char *volume_file(const Volume *volume, int64_t index) {
  if (volume->scanner_header && index-- == 0) return volume->scanner_header;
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
  const Volume *volume = reader->volume;
  switch (volume->reader) {
    case READ_TIFF:
      return tiff_read(&reader->tiff, volume, box, z, samples, err);
    case READ_FLAT:
      return flat_read(&reader->flat, volume, box, z, samples, err);
    case READ_PICTURE:
      return picture_read(volume, box, z, samples, err);
    case READ_HDF5:
      return hdf5_read(volume, box, z, samples, err);
    case READ_ARRAY:
      array_read(&volume->array, box, z, samples);
  }
  return STATUS_OK;
}
