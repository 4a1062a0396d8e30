#include "io/volume/picture.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "io/volume/bytes.h"
#include "io/volume/picture_rows.h"
#include "io/volume/slice_compare.h"

typedef struct {
  const char *name;
  Status (*decode)(Picture *, Error *);
} Codec;

static const Codec BMP = {"BMP", bmp_decode}, PNG = {"PNG", png_decode}, JPEG = {"JPEG", jpeg_decode};

/* Two letters alone could be samples, so a BMP must also give a likely length for its header. */
static const Codec *codec_of(const char start[PICTURE_MAGIC_BYTES]) {
  if (!memcmp(start, "\x89PNG", 4)) return &PNG;
  if (!memcmp(start, "\xff\xd8\xff", 3)) return &JPEG;
  const uint32_t header_bytes = little_endian(start + 14, 4);
  return !memcmp(start, "BM", 2) && header_bytes >= 12 && header_bytes <= 124 ? &BMP : NULL;
}

bool picture_has_magic(const char start[PICTURE_MAGIC_BYTES]) {
  return codec_of(start);
}

static Status decode(Picture *picture, const Codec **codec, Error *err) {
  char start[PICTURE_MAGIC_BYTES];
  errno = 0;
  const Codec *found = fread(start, sizeof start, 1, picture->file) == 1 ? codec_of(start) : NULL;
  if (!found || fseeko(picture->file, 0, SEEK_SET) != 0)
    return picture_damaged(picture, "it does not start as a BMP, PNG or JPEG file does", err);
  *codec = found;
  if (picture->volume && found->name != picture->volume->codec)
    return slice_refuse(picture->volume, picture->z, "is in another format than the first", err);
  return found->decode(picture, err);
}

static Status load(Picture *picture, const Codec **codec, Error *err) {
  picture->file = fopen(picture->path, "rb");
  if (!picture->file) return read_error(picture->path, errno, err);
  const Status status = decode(picture, codec, err);
  free(picture->rows);
  fclose(picture->file);
  return status;
}

Status picture_describe_slices(Volume *volume, Messages *messages, Error *err) {
  Picture picture = {.path = volume->files[0]};
  const Codec *codec = &BMP;
  TRY(load(&picture, &codec, err));
  VolumeInfo *info = &volume->info;
  memcpy(info->size, (int64_t[]){picture.width, picture.height, volume->file_count}, sizeof info->size);
  info->type = picture.bits == 16 ? SCALAR_UINT16 : SCALAR_UINT8;
  memcpy(info->stored, picture.stored, sizeof info->stored);
  snprintf(info->format, sizeof info->format, "%s%s", volume->file_count > 1 ? "folder of slices, " : "",
           codec->name);
  volume->reader = READ_PICTURE;
  volume->look = picture.look;
  volume->codec = codec->name;
  if (picture.look.palette) messages_add(messages, MESSAGE_PALETTE);
  if (picture.samples_per_pixel > 1)
    messages_add(messages, MESSAGE_READ_AS_GREY, picture.samples_per_pixel,
                 picture.colours < picture.samples_per_pixel ? "; alpha is ignored" : "");
  if (codec == &JPEG) messages_add(messages, MESSAGE_LOSSY_COMPRESSION);
  return STATUS_OK;
}

Status picture_read(const Volume *volume, const Box *box, int64_t z, void *samples, Error *err) {
  Picture picture = {.path = volume->files[z], .volume = volume, .box = box, .z = z, .samples = samples};
  return load(&picture, &(const Codec *){NULL}, err);
}
