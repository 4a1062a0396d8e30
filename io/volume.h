/* A stack of grey slices, from a file or a folder (docs/reference/formats.md) or from an array. Samples are
 * handed over as stored, with no inversion or scaling. */
#pragma once

#include "base/messages.h"
#include "io/volume/info.h"

typedef struct VolumeReader VolumeReader;

/* Reads the headers only. The caller releases *out with volume_close, after its readers. */
Status volume_open(const char *path, const RawLayout *raw, Volume **out, Messages *messages, Error *err);
/* The same for an array, which is borrowed and never copied whole. */
Status volume_wrap(const VolumeArray *array, Volume **out, Error *err);
void volume_close(Volume *volume);

const VolumeInfo *volume_info(const Volume *volume);

/* The scanner's header, if one was used, and then the files that hold the samples. They count from 0, with
 * NULL past the last. */
const char *volume_file(const Volume *volume, int64_t index);

/* A reader serves one thread at a time; a volume may have many. */
Status volume_reader_create(const Volume *volume, VolumeReader **out, Error *err);
void volume_reader_destroy(VolumeReader *reader);

/* Reads the x and y ranges of `box`, which lie within the volume, from slice z into `samples`, row after row
 * with no padding. Where the format allows, only what meets the box is read. */
Status volume_read(VolumeReader *reader, const Box *box, int64_t z, void *samples, Error *err);
