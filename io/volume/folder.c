/* Opens a folder as a scanner or an image program leaves it: sorts its files by kind, and reads the volume
 * among them. */
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "io/text_file.h"
#include "io/volume/dicom_file.h"
#include "io/volume/slice_series.h"
#include "io/volume/vol.h"

typedef struct {
  const char *folder;
  Image *images;
  int image_count;
  ScannerHeaders headers;
  const char *vol; /* the name of a .vol file that has a header; or NULL */
} Contents;

typedef struct {
  char text[PATH_MAX + NAME_MAX + 2];
} FilePath;

static FilePath path_of(const char *folder, const char *name) {
  FilePath path;
  snprintf(path.text, sizeof path.text, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
  return path;
}

/* Hidden files include the "._name.tif" that macOS leaves beside each slice. A DICOMDIR is only an index. */
static int is_listed(const struct dirent *entry) {
  return entry->d_name[0] != '.' && strcmp(entry->d_name, "DICOMDIR") != 0;
}

static int by_name(const struct dirent **a, const struct dirent **b) {
  return strcmp((*a)->d_name, (*b)->d_name);
}

static ImageKind kind_by_extension(const char *name) {
  if (has_tiff_extension(name)) return IMAGE_TIFF;
  if (has_extension(name, ".bmp")) return IMAGE_BMP;
  if (has_extension(name, ".png")) return IMAGE_PNG;
  if (has_extension(name, ".jpg") || has_extension(name, ".jpeg")) return IMAGE_JPEG;
  return has_extension(name, ".dcm") ? IMAGE_DICOM : IMAGE_NONE;
}

/* A DICOM file may have any name, so any other file is looked into. Only one with an extension of letters may
 * be unreadable, since the others may be slices. */
static Status note_other(Contents *contents, const char *name, ImageKind *kind, Error *err) {
  const FilePath path = path_of(contents->folder, name);
  struct stat entry;
  if (stat(path.text, &entry) != 0 || !S_ISREG(entry.st_mode)) return STATUS_OK;
  if (scanner_kind(name)) return scanner_headers_add(&contents->headers, path.text, err);
  if (has_extension(name, ".vol") && vol_has_header(path.text)) {
    if (contents->vol)
      return error_set(err, STATUS_INPUT,
                       "%s holds more than one volume, %s and %s; give the one that is wanted",
                       contents->folder, contents->vol, name);
    contents->vol = name;
    return STATUS_OK;
  }
  char start[DICOM_MAGIC_BYTES] = "";
  const char *dot = strrchr(name, '.');
  const Status status = file_read_start(path.text, start, sizeof start, &(size_t){0}, err);
  if (dicom_has_magic(start)) *kind = IMAGE_DICOM;
  return status == STATUS_INPUT && dot && dot[1] > '9' ? STATUS_OK : status;
}

static Status open_series(Volume *volume, const Contents *contents, Messages *messages, Error *err) {
  SliceSeries series;
  TRY(slice_series_find(contents->images, contents->image_count, &contents->headers, contents->folder,
                        &series, messages, err));
  for (int i = 0; i < series.length; i++)
    TRY(volume_add_file(volume, path_of(contents->folder, series.images[i].name).text, err));
  volume->info.size[2] = series.length;
  const ImageKind kind = series.images->kind;
  TRY(kind == IMAGE_DICOM  ? dicom_open(volume, contents->folder, messages, err)
      : kind == IMAGE_TIFF ? tiff_describe_slices(volume, messages, err)
                           : picture_describe_slices(volume, messages, err));
  return scanner_scale(volume, &contents->headers, series.numbering, messages, err);
}

/* The images beside a .vol file are its projections and previews. */
static Status open_listed(Volume *volume, Contents *contents, struct dirent **names, int count,
                          Messages *messages, Error *err) {
  for (int i = 0; i < count; i++) {
    const char *name = names[i]->d_name;
    ImageKind kind = kind_by_extension(name);
    if (!kind) TRY(note_other(contents, name, &kind, err));
    if (kind) contents->images[contents->image_count++] = (Image){name, .kind = kind};
  }
  if (contents->vol && contents->image_count > 0)
    messages_add(messages, MESSAGE_SCANNER_FILES_LEFT_OUT, contents->image_count, contents->images->name);
  if (contents->vol) return vol_open(volume, path_of(contents->folder, contents->vol).text, err);
  if (contents->image_count > 0) return open_series(volume, contents, messages, err);
  return error_set(err, STATUS_INPUT,
                   "%s holds no .tif, .bmp, .png, .jpg or DICOM slices, and no .vol with its header; give "
                   "the folder of the slices, or a volume's file",
                   contents->folder);
}

Status folder_open(Volume *volume, const char *path, Messages *messages, Error *err) {
  struct dirent **names = NULL;
  const int count = scandir(path, &names, is_listed, by_name);
  if (count < 0) return read_error(path, errno, err);
  Contents contents = {path, .images = calloc((size_t)count + 1, sizeof *contents.images)};
  const Status status = contents.images ? open_listed(volume, &contents, names, count, messages, err)
                                        : error_memory(err, "the list of slices");
  free(contents.images);
  free(contents.headers.items);
  for (int i = 0; i < count; i++) free(names[i]);
  free(names);
  return status;
}
