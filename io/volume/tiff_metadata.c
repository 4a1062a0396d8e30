#include "io/volume/tiff_metadata.h"

#include <string.h>
#include <strings.h>

/* tifffile writes the array's shape, such as {"shape": [2, 50, 100, 100]}. `shape` is at its bracket. */
static void read_shape(const char *shape, int samples, TiffMetadata *metadata) {
  int64_t sides[8];
  int count = 0;
  for (; count < 8 && (*shape == '[' || *shape == ','); shape += 1 + strspn(shape + 1, " 0123456789"))
    sides[count++] = metadata_count(shape + 1, 1);
  if (count > 3 && sides[count - 1] == 1) count--; /* a trailing axis of one sample */
  metadata->samples_lead = count == 3 && samples > 1 && sides[0] == samples;
  count -= samples > 1 ? 3 : 2; /* those within a page */
  metadata->dialect = DIALECT_TIFFFILE;
  for (int i = 0; i < count; i++) {
    if (sides[i] == 1) continue;
    metadata->frames = metadata->slices;
    metadata->slices = sides[i];
  }
  metadata->pages = metadata->slices * metadata->frames;
}

Status tiff_metadata(TIFF *tiff, int samples, TiffMetadata *metadata, VolumeInfo *info, Error *err) {
  static const char SHAPE[] = "{\"shape\": ";
  *metadata = (TiffMetadata){.channels = 1, .slices = 1, .frames = 1};
  const char *description = NULL;
  if (!TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &description) || !description) return STATUS_OK;
  if (!strncmp(description, "ImageJ=", 7) || !strncmp(description, "SCIFIO=", 7)) {
    imagej_read(tiff, description, metadata, info);
    if (samples > 1 && metadata->channels == samples) metadata->channels = 1;
  } else if (!strncmp(description, SHAPE, strlen(SHAPE))) {
    read_shape(description + strlen(SHAPE), samples, metadata);
  } else if (strstr(description, "<OME") || strstr(description, ":OME")) {
    TRY(ome_read(tiff, description, samples, metadata, info, err));
  }
  if (info->voxel_m[0] == 0 || info->voxel_m[1] == 0) memset(info->voxel_m, 0, sizeof info->voxel_m);
  else
    snprintf(info->voxel_origin, sizeof info->voxel_origin, "%s metadata",
             metadata->dialect == DIALECT_OME ? "OME" : "ImageJ");
  return STATUS_OK;
}
