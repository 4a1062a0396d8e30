/* The encoding is that of DICOM PS3.5, section 7. */
#include "io/volume/dicom_file.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/grow.h"
#include "io/volume/bytes.h"
#include "io/volume/header.h"

#define UNDEFINED_LENGTH 0xffffffff
#define SYNTAX_ROOT "1.2.840.10008.1.2"

enum { GROUP_META = 0x0002, GROUP_DELIMITERS = 0xfffe, ELEMENT_ITEM = 0xe000 };
enum {
  TAG_SYNTAX = 0x00020010,
  TAG_SERIES = 0x0020000e,
  TAG_PHOTOMETRIC = 0x00280004,
  TAG_PIXELS = 0x7fe00010
};

/* `count` numbers written as text; with none, it is one binary number of 16 bits. */
static const struct {
  uint32_t tag;
  int count;
  const char *name;
} ATTRIBUTES[DICOM_ATTRIBUTES] = {[DICOM_SAMPLES] = {0x00280002, 0, "SamplesPerPixel"},
                                  [DICOM_ROWS] = {0x00280010, 0, "Rows"},
                                  [DICOM_COLUMNS] = {0x00280011, 0, "Columns"},
                                  [DICOM_BITS_ALLOCATED] = {0x00280100, 0, "BitsAllocated"},
                                  [DICOM_BITS_STORED] = {0x00280101, 0, "BitsStored"},
                                  [DICOM_HIGH_BIT] = {0x00280102, 0, "HighBit"},
                                  [DICOM_SIGNED] = {0x00280103, 0, "PixelRepresentation"},
                                  [DICOM_PIXEL_SPACING] = {0x00280030, 2, "PixelSpacing"},
                                  [DICOM_ORIENTATION] = {0x00200037, 6, "ImageOrientationPatient"},
                                  [DICOM_INTERCEPT] = {0x00281052, 1, "RescaleIntercept"},
                                  [DICOM_SLOPE] = {0x00281053, 1, "RescaleSlope"},
                                  [DICOM_FRAMES] = {0x00280008, 1, "NumberOfFrames"},
                                  [DICOM_SLICE_SPACING] = {0x00180088, 1, "SpacingBetweenSlices"},
                                  [DICOM_INSTANCE] = {0x00200013, 1, "InstanceNumber"},
                                  [DICOM_POSITION] = {0x00200032, 3, "ImagePositionPatient"}};

/* The sequences that describe the frames of a multi-frame image. Others may hold images of their own. */
static const uint32_t FUNCTIONAL_GROUPS[] = {0x52009229, 0x52009230, 0x00209113,
                                             0x00209116, 0x00289110, 0x00289145};

/* What follows SYNTAX_ROOT; the first that fits is taken. */
static const char *const UNREAD_SYNTAXES[][2] = {{".1.99", "deflated"},
                                                 {".2", "big-endian"},
                                                 {".5", "compressed with RLE"},
                                                 {".4.8", "compressed with JPEG-LS"},
                                                 {".4.9", "compressed with JPEG 2000"},
                                                 {".4.20", "compressed with JPEG 2000"},
                                                 {".4.57", "compressed with lossless JPEG"},
                                                 {".4.70", "compressed with lossless JPEG"},
                                                 {".4.5", "compressed with JPEG"}};

typedef struct {
  const char *path;
  FILE *file;
  int64_t left; /* bytes in the file */
  char syntax[65];
  bool past_meta, implicit;
} Parser;

typedef struct {
  uint32_t tag, length;
  bool unknown; /* its type is UN, so any elements within it are implicit */
} Element;

static Status truncated(const Parser *parser, Error *err) {
  if (ferror(parser->file)) return read_error(parser->path, errno, err);
  return error_set(err, STATUS_INPUT, "%s is truncated or damaged; copy or export it again", parser->path);
}

/* Into `bytes`, or past them if that is NULL. */
static Status take(Parser *parser, void *bytes, int64_t count, Error *err) {
  char scrap[256]; /* a short read is quicker than a seek */
  if (!bytes && count <= (int64_t)sizeof scrap) bytes = scrap;
  parser->left -= count;
  const bool taken =
      parser->left >= 0 && (bytes ? fread(bytes, 1, (size_t)count, parser->file) == (size_t)count
                                  : fseeko(parser->file, count, SEEK_CUR) == 0);
  return taken ? STATUS_OK : truncated(parser, err);
}

static Status take_text(Parser *parser, Element element, char *text, size_t capacity, Error *err) {
  if (element.length >= capacity) return truncated(parser, err);
  TRY(take(parser, text, element.length, err));
  text[element.length] = '\0';
  for (size_t n = strlen(text); n > 0 && text[n - 1] == ' '; n--) text[n - 1] = '\0';
  return STATUS_OK;
}

static Status follow_syntax(Parser *parser, Error *err) {
  parser->past_meta = true;
  parser->implicit = !strcmp(parser->syntax, SYNTAX_ROOT);
  if (parser->implicit || !strcmp(parser->syntax, SYNTAX_ROOT ".1")) return STATUS_OK;
  const char *name = "in an unknown coding";
  const size_t root = strlen(SYNTAX_ROOT);
  for (size_t i = sizeof UNREAD_SYNTAXES / sizeof *UNREAD_SYNTAXES;
       !strncmp(parser->syntax, SYNTAX_ROOT, root) && i-- > 0;)
    if (!strncmp(parser->syntax + root, UNREAD_SYNTAXES[i][0], strlen(UNREAD_SYNTAXES[i][0])))
      name = UNREAD_SYNTAXES[i][1];
  return error_set(err, STATUS_INPUT,
                   "%s is %s (transfer syntax '%s'), which is not read; convert each file with gdcmconv "
                   "--raw, or export the series uncompressed",
                   parser->path, name, parser->syntax);
}

static bool has_long_length(const uint8_t type[2]) {
  for (const char *known = "OBODOFOLOVOWSQSVUCUNURUTUV"; *known; known += 2)
    if (!memcmp(type, known, 2)) return true;
  return false;
}

static Status next_element(Parser *parser, bool implicit, Element *element, Error *err) {
  uint8_t head[12] = {0};
  TRY(take(parser, head, 8, err));
  const uint32_t group = little_endian(head, 2);
  if (!parser->past_meta && group != GROUP_META) TRY(follow_syntax(parser, err));
  *element = (Element){group << 16 | little_endian(head + 2, 2), little_endian(head + 4, 4), false};
  if (implicit || parser->implicit || group == GROUP_DELIMITERS) return STATUS_OK;
  element->unknown = !memcmp(head + 4, "UN", 2);
  element->length >>= 16;
  if (!has_long_length(head + 4)) return STATUS_OK;
  TRY(take(parser, head + 8, 4, err));
  element->length = little_endian(head + 8, 4);
  return STATUS_OK;
}

/* One of undefined length ends at its own delimiter. */
static Status skip(Parser *parser, Element element, Error *err) {
  for (int64_t depth = 0, implicit_from = INT64_MAX;;) {
    if (element.length == UNDEFINED_LENGTH) depth++;
    else if (element.tag >> 16 == GROUP_DELIMITERS && (element.tag & 0xffff) != ELEMENT_ITEM) depth--;
    else TRY(take(parser, NULL, element.length, err));
    if (depth <= 0) return STATUS_OK;
    if (depth < implicit_from)
      implicit_from = element.unknown && element.length == UNDEFINED_LENGTH ? depth : INT64_MAX;
    TRY(next_element(parser, depth >= implicit_from, &element, err));
  }
}

/* Direction cosines are rounded, and so the same within a fixed amount. */
static bool same_numbers(DicomAttribute attribute, const double a[6], const double b[6]) {
  for (int i = 0; i < 6; i++)
    if (!(isnan(a[i]) && isnan(b[i])) &&
        !(fabs(a[i] - b[i]) <= (attribute == DICOM_ORIENTATION ? 1e-3 : 1e-5 * fabs(a[i]))))
      return false;
  return true;
}

static Status read_numbers(Parser *parser, Element element, DicomAttribute attribute, DicomFile *dicom,
                           Error *err) {
  const int count = ATTRIBUTES[attribute].count;
  char text[256] = "";
  double numbers[6] = {NAN, NAN, NAN, NAN, NAN, NAN}, *kept = dicom->numbers[attribute];
  TRY(count == 0 && element.length == 2 ? take(parser, text, 2, err)
                                        : take_text(parser, element, text, sizeof text, err));
  if (count ? !*text : element.length != 2) return STATUS_OK;
  if (count == 0) numbers[0] = little_endian(text, 2);
  for (char *c = text; (c = strchr(c, '\\'));) *c = ' ';
  if (count && (header_numbers(text, count, numbers) != count || text[strspn(text, "0123456789+-.eE ")]))
    return error_set(err, STATUS_INPUT, "the %s of %s is unreadable; export it again",
                     ATTRIBUTES[attribute].name, parser->path);
  if (attribute < DICOM_FRAMES && !isnan(*kept) && !same_numbers(attribute, kept, numbers))
    return error_set(err, STATUS_INPUT,
                     "the frames of %s differ in their %s, so they are not one volume; export them all alike",
                     parser->path, ATTRIBUTES[attribute].name);
  memcpy(kept, numbers, sizeof numbers);
  if (attribute != DICOM_POSITION) return STATUS_OK;
  void *positions =
      grow(dicom->positions, &dicom->position_capacity, dicom->position_count + 1, sizeof *dicom->positions);
  if (!positions) return error_memory(err, "the list of frames");
  dicom->positions = positions;
  memcpy(dicom->positions[dicom->position_count++], numbers, sizeof *dicom->positions);
  return STATUS_OK;
}

/* What a functional group holds is read as if it stood outside. */
static Status read_element(Parser *parser, Element element, DicomFile *dicom, Error *err) {
  if (element.tag >> 16 == GROUP_DELIMITERS) return STATUS_OK;
  for (size_t i = 0; i < sizeof FUNCTIONAL_GROUPS / sizeof *FUNCTIONAL_GROUPS; i++)
    if (element.tag == FUNCTIONAL_GROUPS[i] && !element.unknown) return STATUS_OK;
  if (element.tag == TAG_SYNTAX)
    return take_text(parser, element, parser->syntax, sizeof parser->syntax, err);
  if (element.tag == TAG_SERIES) return take_text(parser, element, dicom->series, sizeof dicom->series, err);
  if (element.tag == TAG_PHOTOMETRIC)
    return take_text(parser, element, dicom->photometric, sizeof dicom->photometric, err);
  for (DicomAttribute attribute = 0; attribute < DICOM_ATTRIBUTES; attribute++)
    if (element.tag == ATTRIBUTES[attribute].tag) return read_numbers(parser, element, attribute, dicom, err);
  return skip(parser, element, err);
}

static Status parse(Parser *parser, DicomFile *dicom, Error *err) {
  struct stat entry;
  char start[DICOM_MAGIC_BYTES] = "";
  if (fstat(fileno(parser->file), &entry) != 0) return read_error(parser->path, errno, err);
  parser->left = entry.st_size;
  TRY(take(parser, start, sizeof start, err));
  if (!dicom_has_magic(start))
    return error_set(
        err, STATUS_INPUT,
        "%s lacks the header of a DICOM file; if it is not damaged, convert it with gdcmconv --raw",
        parser->path);
  while (parser->left > 0) {
    Element element;
    TRY(next_element(parser, false, &element, err));
    if (element.tag == TAG_PIXELS) {
      dicom->offset = entry.st_size - parser->left;
      dicom->bytes = element.length;
      return dicom->bytes <= parser->left ? STATUS_OK : truncated(parser, err);
    }
    TRY(read_element(parser, element, dicom, err));
  }
  if (isnan(*dicom->numbers[DICOM_ROWS]) && dicom->position_count == 0) return STATUS_OK;
  return error_set(err, STATUS_INPUT,
                   "%s has no PixelData, so it is truncated or holds floats; export it again, as integers",
                   parser->path);
}

Status dicom_file_read(const char *path, DicomFile *dicom, Error *err) {
  *dicom = (DicomFile){.positions = NULL};
  for (int i = 0; i < 6 * DICOM_ATTRIBUTES; i++) dicom->numbers[i / 6][i % 6] = NAN;
  Parser parser = {path, .file = fopen(path, "rb")};
  if (!parser.file) return read_error(path, errno, err);
  const Status status = parse(&parser, dicom, err);
  fclose(parser.file);
  return status;
}

const char *dicom_difference(const DicomFile *a, const DicomFile *b) {
  if (strcmp(a->series, b->series) != 0) return "SeriesInstanceUID";
  if (strcmp(a->photometric, b->photometric) != 0) return "PhotometricInterpretation";
  for (DicomAttribute attribute = 0; attribute < DICOM_FRAMES; attribute++)
    if (!same_numbers(attribute, a->numbers[attribute], b->numbers[attribute]))
      return ATTRIBUTES[attribute].name;
  return NULL;
}
