#include "io/volume/scanner_scale.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/grow.h"
#include "base/units.h"

Status scanner_headers_add(ScannerHeaders *headers, const char *path, Error *err) {
  ScannerHeader *items = grow(headers->items, &headers->capacity, headers->count + 1, sizeof *items);
  if (!items) return error_memory(err, "the scanner's headers");
  headers->items = items;
  return scanner_header_read(path, scanner_kind(path), &items[headers->count++], err);
}

/* Only the headers of the highest rank are heeded, and none of rank 0. */
static int rank_of(const ScannerHeader *header, const Volume *volume) {
  const int claims = scanner_claim(header, basename(volume->files[0])) > 0;
  return header->doubtful ? (*header->problem.message ? 0 : 1 + claims) : 3 + claims;
}

/* Slices that are fewer than a header says may have been thinned out, unless their numbers show that only the
 * ends were dropped. Cubes may have been exported along any axis. */
static bool fits(const ScannerHeader *header, const Volume *volume, Numbering numbering) {
  const int64_t *size = volume->info.size, *stated = header->size;
  const bool is_run = scanner_claim(header, basename(volume->files[0])) && numbering.step == header->step &&
                      numbering.first >= header->first &&
                      (header->last - numbering.first) / header->step >= size[2] - 1;
  if (size[0] == stated[0] && size[1] == stated[1] && (size[2] == stated[2] || is_run)) return true;
  const bool cubic = header->spacing[0] == header->spacing[1] && header->spacing[0] == header->spacing[2];
  for (int z = 0; cubic && z < 3; z++)
    for (int turn = 1; turn < 3; turn++)
      if (size[2] == stated[z] && size[0] == stated[(z + turn) % 3] && size[1] == stated[(z + 3 - turn) % 3])
        return true;
  return false;
}

static void explain(const ScannerHeader *header, VolumeInfo *info) {
  const int64_t *size = info->size, *stated = header->size;
  if (*header->problem.message)
    g_strlcpy(info->voxel_remark, header->problem.message, sizeof info->voxel_remark);
  else
    snprintf(info->voxel_remark, sizeof info->voxel_remark,
             "%.100s gives %s for %" PRId64 " x %" PRId64 " x %" PRId64 " voxels, but these are %" PRId64
             " x %" PRId64 " x %" PRId64 ", so they were cropped or resized since",
             header->name, quantity_text(header->spacing[0] * header->unit_m, DIMENSION_LENGTH).text,
             stated[0], stated[1], stated[2], size[0], size[1], size[2]);
}

/* Whether the header agrees with what the volume's own metadata, or another header, has given. */
static bool agrees(const ScannerHeader *header, VolumeInfo *info) {
  for (int axis = 0; axis < 3; axis++) {
    const double edge_m = header->spacing[axis] * header->unit_m, known_m = info->voxel_m[axis];
    if (known_m == 0 || fabs(edge_m - known_m) <= 1e-3 * known_m) continue;
    snprintf(info->voxel_remark, sizeof info->voxel_remark, "%.100s gives %s along %c, but the %s gives %s",
             header->name, quantity_text(edge_m, DIMENSION_LENGTH).text, "xyz"[axis], info -> voxel_origin,
             quantity_text(known_m, DIMENSION_LENGTH).text);
    memset(info->voxel_m, 0, sizeof info->voxel_m);
    *info->voxel_origin = '\0';
    return false;
  }
  return true;
}

static void take(const ScannerHeader *header, VolumeInfo *info, Messages *messages) {
  static const char *const KINDS[] = {
      [SCANNER_SKYSCAN] = "SkyScan log", "Nikon header", "phoenix header", "VGStudio header"};
  const double *spacing = header->spacing, unit_m = header->unit_m;
  const bool named = strlen(header->name) <= 37 && g_utf8_validate(header->name, -1, NULL);
  char origin[sizeof info->voxel_origin];
  snprintf(origin, sizeof origin, "%s%s%.37s", KINDS[header->kind], named ? " " : "",
           named ? header->name : "");
  *info->voxel_remark = '\0';
  if (header->kind == SCANNER_VGI) volume_set_scale(info, spacing, unit_m, origin);
  else
    volume_set_spacing(info, spacing,
                       (double[]){spacing[0] * unit_m, spacing[1] * unit_m, spacing[2] * unit_m}, origin);
  if (header->kind == SCANNER_SKYSCAN && info->size[0] == header->size[0] &&
      info->size[1] == header->size[1] && info->size[2] < header->size[2])
    messages_add(messages, MESSAGE_SLICE_COUNT, info->size[2], header->size[2], header->name);
}

Status scanner_scale(Volume *volume, const ScannerHeaders *headers, Numbering numbering, Messages *messages,
                     Error *err) {
  VolumeInfo *info = &volume->info;
  const ScannerHeader *taken = NULL;
  int rank = 1;
  for (int64_t i = 0; i < headers->count; i++) rank = MAX(rank, rank_of(&headers->items[i], volume));
  for (int64_t i = 0; i < headers->count; i++) {
    const ScannerHeader *header = &headers->items[i];
    if (rank_of(header, volume) < rank) continue;
    if (*header->problem.message || !fits(header, volume, numbering)) {
      if (info->voxel_m[0] == 0) explain(header, info);
      continue;
    }
    if (!agrees(header, info)) return STATUS_OK;
    if (taken && info->voxel_m[0] > 0) continue;
    taken = header;
    take(header, info, messages);
  }
  if (!taken || volume->scanner_header) return STATUS_OK;
  const char *path = volume->files[0];
  if (asprintf(&volume->scanner_header, "%.*s%s", (int)(basename(path) - path), path, taken->name) >= 0)
    return STATUS_OK;
  volume->scanner_header = NULL;
  return error_memory(err, "the list of files");
}
