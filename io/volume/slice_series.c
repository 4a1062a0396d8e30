#include "io/volume/slice_series.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/order.h"

#define DIGITS "0123456789"

/* So few pictures, in another format than four times as many, are previews. */
enum { PREVIEW_LIMIT = 9 };

static void set_pattern(Image *entry) {
  char *out = entry->pattern;
  for (const char *c = entry->name, *end = strrchr(c, '.'); c < end;) {
    const size_t digits = strspn(c, DIGITS);
    *out++ = (char)(digits ? '/' : tolower((unsigned char)*c));
    c += digits ? digits : 1;
  }
  *out = '\0';
}

/* 0 for two images of one series. */
static int compare_series(const Image *left, const Image *right) {
  if (left->kind != right->kind) return ORDER_OF(left->kind, right->kind);
  return left->claim != right->claim ? ORDER_OF(left->claim, right->claim)
                                     : strcmp(left->pattern, right->pattern);
}

static int by_pattern(const void *a, const void *b) {
  const Image *left = a, *right = b;
  const int order = compare_series(left, right);
  return order ? order : strcmp(left->name, right->name);
}

static int by_number(const void *a, const void *b) {
  const Image *left = a, *right = b;
  return left->number != right->number ? (left->number > right->number ? 1 : -1) : by_pattern(a, b);
}

/* Sorts a series by the number in place `field` of each name. */
static void sort_by_field(Image *series, int count, int field) {
  for (int i = 0; i < count; i++) {
    const char *c = series[i].name + strcspn(series[i].name, DIGITS);
    for (int skipped = 0; skipped < field; skipped++) {
      c += strspn(c, DIGITS);
      c += strcspn(c, DIGITS);
    }
    series[i].number = strtoll(c, NULL, 10);
  }
  qsort(series, (size_t)count, sizeof *series, by_number);
}

/* The slice number is the one that most often rises by 1, or by the scanner's `step`: names also hold dates,
 * bit depths and voltages. */
static Status order_series(SliceSeries *slices, int64_t step, const char *folder, Error *err) {
  Image *series = slices->images;
  const int count = slices->length;
  int fields = 0, best = 0;
  int64_t best_score = -1;
  for (const char *c = series->pattern; *c; c++) fields += *c == '/';
  for (int field = 0; field < fields; field++) {
    sort_by_field(series, count, field);
    int64_t score = 0;
    for (int i = 1; i < count; i++) {
      const int64_t rise = series[i].number - series[i - 1].number;
      score += (rise != 0) + (rise == 1 || rise == step);
    }
    if (score < best_score) continue;
    best = field;
    best_score = score;
  }
  sort_by_field(series, count, best);
  for (int i = 1; i < count; i++)
    if (series[i].number - series[i - 1].number < step) step = 1;
  slices->numbering = (Numbering){series->number, step};
  for (int i = 1; i < count; i++) {
    const Image *before = &series[i - 1], *after = &series[i];
    if (after->number == before->number)
      return error_set(err, STATUS_INPUT,
                       "%s has slice %" PRId64 " twice, as %s and %s; move one of them away", folder,
                       after->number, before->name, after->name);
    if (after->number - before->number > step)
      return error_set(err, STATUS_INPUT,
                       "slice %" PRId64
                       " is missing from %s: %s is followed by %s; restore it, or move the slices on one "
                       "side of the gap elsewhere",
                       before->number + step, folder, before->name, after->name);
  }
  return STATUS_OK;
}

/* Names that share a pattern are a series, and so are all DICOM files. Returns the next one that begins at or
 * after `from`, or one of length 0. Lone files, such as previews, are passed over. */
static SliceSeries next_series(Image *from, const Image *end) {
  for (Image *last = from; from < end; from = last) {
    while (last < end && compare_series(from, last) == 0) last++;
    if (from->kind == IMAGE_DICOM || (last - from > 1 && strchr(from->pattern, '/')))
      return (SliceSeries){from, .length = (int)(last - from)};
  }
  return (SliceSeries){from, .length = 0};
}

/* The header by whose count the series is the projections; or NULL. Scanners often add one at the full turn.
 */
static const ScannerHeader *lists_as_projections(const ScannerHeaders *headers, SliceSeries series) {
  if (series.images->kind != IMAGE_TIFF || series.images->claim || strstr(series.images->pattern, "_rec/"))
    return NULL;
  for (int64_t i = 0; i < headers->count; i++) {
    const int64_t projections = headers->items[i].projections;
    if (series.length == projections || series.length == projections + 1) return &headers->items[i];
  }
  return NULL;
}

/* The slices are the one series with the highest standing. */
static int standing_of(SliceSeries series, SliceSeries longest, const ScannerHeaders *headers) {
  if (series.images->claim) return series.images->claim;
  if (lists_as_projections(headers, series)) return -1;
  const bool previews = series.images->kind != longest.images->kind && series.length <= PREVIEW_LIMIT &&
                        4 * series.length <= longest.length;
  return previews ? -2 : 0;
}

static Status choose_series(Image *images, int count, const ScannerHeaders *headers, const char *folder,
                            SliceSeries *chosen, Error *err) {
  const Image *end = images + count;
  SliceSeries longest = {images, .length = 0}, rival = longest;
  for (SliceSeries series = next_series(images, end); series.length;
       series = next_series(series.images + series.length, end)) {
    if (series.length > longest.length) longest = series;
  }
  *chosen = longest;
  if (longest.length == 0)
    return error_set(err, STATUS_INPUT,
                     "%s holds no series of numbered slices; to read %s, give that file itself", folder,
                     images->name);
  for (SliceSeries series = next_series(images, end); series.length;
       series = next_series(series.images + series.length, end)) {
    const int lead = standing_of(series, longest, headers) - standing_of(*chosen, longest, headers);
    if (lead > 0) *chosen = series, rival.length = 0;
    if (lead == 0 && series.images != chosen->images) rival = series;
  }
  const ScannerHeader *header = lists_as_projections(headers, *chosen);
  if (header)
    return error_set(err, STATUS_INPUT,
                     "the %d images like %s in %s are as many as the projections that %s lists; give the "
                     "folder of the reconstructed "
                     "slices, or if these are slices, move that file away",
                     chosen->length, chosen->images->name, folder, header->name);
  if (rival.length > 0)
    return error_set(err, STATUS_INPUT,
                     "%s holds more than one series of slices: %d like %s and %d like %s; move the one that "
                     "is wanted to a folder of its own",
                     folder, chosen->length, chosen->images->name, rival.length, rival.images->name);
  return chosen->length > SIDE_LIMIT
             ? error_set(err, STATUS_INPUT, "%s has more than %d slices", folder, SIDE_LIMIT)
             : STATUS_OK;
}

Status slice_series_find(Image *images, int count, const ScannerHeaders *headers, const char *folder,
                         SliceSeries *series, Messages *messages, Error *err) {
  for (Image *image = images; image < images + count; image++) {
    if (image->kind == IMAGE_DICOM) continue;
    set_pattern(image);
    for (int64_t i = 0; i < headers->count; i++) {
      const int claim = scanner_claim(&headers->items[i], image->name);
      if (claim > image->claim) image->claim = claim;
    }
  }
  qsort(images, (size_t)count, sizeof *images, by_pattern);
  TRY(choose_series(images, count, headers, folder, series, err));
  const Image *first = series->images;
  bool from_scanner = first->claim;
  for (int64_t i = 0; i < headers->count; i++) from_scanner |= headers->items[i].projections > 0;
  if (series->length < count) {
    const char *other = images[first == images ? series->length : 0].name;
    if (from_scanner) messages_add(messages, MESSAGE_SCANNER_FILES_LEFT_OUT, count - series->length, other);
    else messages_add(messages, MESSAGE_SLICES_LEFT_OUT, count - series->length, series->length, other);
  }
  int64_t step = 1;
  for (int64_t i = 0; i < headers->count; i++)
    if (scanner_claim(&headers->items[i], first->name) && headers->items[i].step > step)
      step = headers->items[i].step;
  return first->kind == IMAGE_DICOM ? STATUS_OK : order_series(series, step, folder, err);
}
