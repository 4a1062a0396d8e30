/* Opens a TIFF: walks its directories once, and holds them against what its metadata says. */
#include <inttypes.h>
#include <string.h>

#include "base/grow.h"
#include "io/volume/flat.h"
#include "io/volume/ome.h"
#include "io/volume/tiff_compare.h"
#include "io/volume/tiff_metadata.h"

/* More planes than this, along a stack's only axis, are slices whatever they are filed under. */
enum { CHANNEL_LIMIT = 4 };

typedef struct {
  TiffFile file;
  TiffFormat format; /* of the first page */
  TiffMetadata metadata;
} Stack;

static void remark_on_format(const TiffFormat *format, bool slices_are_planes, Messages *messages) {
  if (format->photometric == PHOTOMETRIC_MINISWHITE) messages_add(messages, MESSAGE_MIN_IS_WHITE);
  if (format->photometric == PHOTOMETRIC_PALETTE) messages_add(messages, MESSAGE_PALETTE);
  if (format->look.orientation != ORIENTATION_TOPLEFT)
    messages_add(messages, MESSAGE_ORIENTATION, format->look.orientation,
                 format->look.orientation < ORIENTATION_LEFTTOP ? "flipped" : "with x and y swapped");
  if (slices_are_planes) messages_add(messages, MESSAGE_PLANES_AS_SLICES, format->samples);
  else if (format->samples > 1)
    messages_add(messages, MESSAGE_READ_AS_GREY, format->samples,
                 format->colours < format->samples ? "; alpha is ignored" : "");
  if (format->compression == COMPRESSION_JPEG || format->compression == COMPRESSION_OJPEG)
    messages_add(messages, MESSAGE_LOSSY_COMPRESSION);
}

/* Opens the first file at its first page. `kind` starts the description of the format. */
static Status describe(Volume *volume, Stack *stack, const char *kind, Messages *messages, Error *err) {
  const char *path = volume->files[0];
  VolumeInfo *info = &volume->info;
  bool found = false;
  TRY(tiff_open_reading(&stack->file, path, err));
  TRY(tiff_find_page(&stack->file, path, false, &found, err));
  if (!found) return error_set(err, STATUS_INPUT, "%s holds only thumbnails", path);
  TRY(tiff_format(stack->file.tiff, path, &stack->format, err));
  const TiffFormat *format = &stack->format;
  TRY(tiff_metadata(stack->file.tiff, format->samples, &stack->metadata, info, err));
  info->size[0] = format->width;
  info->size[1] = format->height;
  info->type = format->type;
  memcpy(info->stored, format->stored, sizeof info->stored);
  const Dialect dialect = stack->metadata.dialect;
  const TIFFCodec *codec = TIFFFindCODEC(format->compression);
  const bool deflate = format->compression == COMPRESSION_ADOBE_DEFLATE;
  snprintf(info->format, sizeof info->format, "%s%s%s, %s%s", kind,
           dialect == DIALECT_IMAGEJ ? "ImageJ "
           : dialect == DIALECT_OME  ? "OME "
                                     : "",
           TIFFIsBigTIFF(stack->file.tiff) ? "BigTIFF" : "TIFF",
           format->compression == COMPRESSION_NONE ? "uncompressed"
           : deflate                               ? "Deflate"
                                                   : codec->name,
           TIFFIsTiled(stack->file.tiff) ? ", tiled" : "");
  volume->look = format->look;
  volume->slices_are_planes = volume->file_count == 1 && format->planar && stack->metadata.samples_lead &&
                              TIFFLastDirectory(stack->file.tiff);
  remark_on_format(format, volume->slices_are_planes, messages);
  return STATUS_OK;
}

static Status check_axes(const TiffMetadata *metadata, const char *path, Messages *messages, Error *err) {
  const int axes = (metadata->channels > 1) + (metadata->slices > 1) + (metadata->frames > 1);
  if (axes > 1 || (metadata->channels > 1 && metadata->channels <= CHANNEL_LIMIT))
    return error_set(err, STATUS_INPUT,
                     "%s is a hyperstack (channels: %" PRId64 ", slices: %" PRId64 ", time points: %" PRId64
                     "); save one channel at one time (in Fiji: Image > Duplicate)",
                     path, metadata->channels, metadata->slices, metadata->frames);
  if (axes == 1 && metadata->slices == 1)
    messages_add(messages, MESSAGE_PAGES_AS_SLICES, metadata->channels > 1 ? "channels" : "time points");
  return STATUS_OK;
}

static Status open_slices(Volume *volume, Stack *stack, Messages *messages, Error *err) {
  const TiffMetadata *metadata = &stack->metadata;
  TRY(describe(volume, stack, "folder of slices, ", messages, err));
  if (metadata->dialect != DIALECT_OME || metadata->pages == 1) return STATUS_OK;
  TRY(check_axes(metadata, volume->files[0], messages, err));
  if (metadata->pages != volume->file_count)
    messages_add(messages, MESSAGE_PAGE_COUNT, metadata->pages, volume->file_count);
  return ome_sort(stack->file.tiff, volume, messages, err);
}

Status tiff_describe_slices(Volume *volume, Messages *messages, Error *err) {
  Stack stack = {0};
  const Status status = open_slices(volume, &stack, messages, err);
  tiff_file_close(&stack.file);
  return status;
}

static Status list_pages(Volume *volume, TiffFile *file, Error *err) {
  const char *path = volume->files[0];
  int64_t *pages = &volume->info.size[2], capacity = 0;
  for (bool found = true; found;) {
    if (*pages == SIDE_LIMIT)
      return error_set(err, STATUS_INPUT, "%s has more than %d pages", path, SIDE_LIMIT);
    TiffPlace *directories = grow(volume->directories, &capacity, *pages + 1, sizeof *directories);
    if (!directories) return error_memory(err, "the list of pages");
    volume->directories = directories;
    TiffFormat format;
    TRY(tiff_format(file->tiff, path, &format, err));
    TRY(tiff_check_format(volume, &format, *pages, err));
    volume->directories[(*pages)++] =
        (TiffPlace){TIFFCurrentDirOffset(file->tiff), TIFFCurrentDirectory(file->tiff)};
    TRY(tiff_find_page(file, path, true, &found, err));
  }
  return tiff_link_is_whole(file->tiff) ? STATUS_OK : tiff_damaged(file, path, err);
}

/* Past 4 GB, ImageJ writes one directory and then the planes end to end. */
static Status open_one_directory(Volume *volume, Stack *stack, Error *err) {
  const TiffFormat *format = &stack->format;
  TIFF *tiff = stack->file.tiff;
  if (format->samples > 1 || format->bits != 8 * scalar_bytes(format->type) || TIFFIsTiled(tiff))
    return error_set(err, STATUS_INPUT,
                     "%s is a one-directory stack in colour or of unusual samples; save it as 8-, 16- or "
                     "32-bit grey",
                     volume->files[0]);
  TRY(tiff_check_block(&stack->file, volume->files[0], 0, err));
  volume->info.size[2] = stack->metadata.pages;
  volume->flat = (FlatLayout){.offset = (int64_t)(TIFFGetStrileOffset(tiff, 0) & INT64_MAX),
                              .spare_bytes = INT64_MAX,
                              .endian = TIFFIsBigEndian(tiff) ? ENDIAN_BIG : ENDIAN_LITTLE};
  return flat_prepare(volume, "TIFF with one directory, uncompressed", "its description", err);
}

static Status follow_ome(Volume *volume, Stack *stack, Messages *messages, Error *err) {
  const char *path = volume->files[0];
  const TiffMetadata *metadata = &stack->metadata;
  const int64_t pages = volume->info.size[2];
  tiff_file_forget(&stack->file);
  if (!TIFFSetSubDirectory(stack->file.tiff, volume->directories->offset))
    return tiff_damaged(&stack->file, path, err);
  const int64_t images = metadata->pages == pages ? 1 : ome_count_images(stack->file.tiff);
  if (images > 1)
    return error_set(err, STATUS_INPUT, "%s holds %" PRId64 " separate images; save the one that is wanted",
                     path, images);
  if (metadata->pages > pages)
    return error_set(
        err, STATUS_INPUT,
        "%s holds %" PRId64 " of the %" PRId64
        " pages that its OME metadata lists; if the others are separate slices, give their folder",
        path, pages, metadata->pages);
  if (metadata->pages < pages)
    return error_set(err, STATUS_INPUT,
                     "%s has %" PRId64 " pages, but its OME metadata (SizeZ) lists %" PRId64
                     ", so the rest may not be slices; save the pages that are wanted as a new TIFF",
                     path, pages, metadata->pages);
  if (pages == 1) return STATUS_OK;
  return ome_sort(stack->file.tiff, volume, messages, err);
}

static Status open_stack(Volume *volume, Stack *stack, Messages *messages, Error *err) {
  const char *path = volume->files[0];
  const TiffMetadata *metadata = &stack->metadata;
  TRY(describe(volume, stack, "", messages, err));
  TRY(check_axes(metadata, path, messages, err));
  const bool alone = TIFFLastDirectory(stack->file.tiff);
  TRY(list_pages(volume, &stack->file, err));
  const int64_t pages = volume->info.size[2];
  /* ImageJ gives a lone slice no spacing, so slices that another program joined imply none. */
  if (metadata->unsaid_spacing_m > 0 && metadata->pages > 1)
    volume->info.voxel_m[2] = metadata->unsaid_spacing_m;
  if (volume->slices_are_planes) volume->info.size[2] = stack->format.samples;
  if (metadata->dialect == DIALECT_OME) return follow_ome(volume, stack, messages, err);
  if (metadata->pages == 0 || metadata->pages == pages) return STATUS_OK;
  if (alone && stack->format.compression == COMPRESSION_NONE) return open_one_directory(volume, stack, err);
  /* tifffile describes each page alone when they are written one by one. */
  if (metadata->pages > 1) messages_add(messages, MESSAGE_PAGE_COUNT, metadata->pages, pages);
  return STATUS_OK;
}

Status tiff_stack_open(Volume *volume, const char *path, Messages *messages, Error *err) {
  TRY(volume_add_file(volume, path, err));
  Stack stack = {0};
  const Status status = open_stack(volume, &stack, messages, err);
  tiff_file_close(&stack.file);
  return status;
}
