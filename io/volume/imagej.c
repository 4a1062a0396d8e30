/* ImageJ's description of a stack: lines of key=value, which give meaning to the resolution tags. */
#include <math.h>
#include <string.h>

#include "base/order.h"
#include "base/units.h"
#include "io/volume/source.h"
#include "io/volume/tiff_dialects.h"

typedef struct {
  char text[48];
} Value;

/* The value on the line "key=value", or `absent`. */
static Value value_of(const char *description, const char *key, const char *absent) {
  char start[24];
  const int length = snprintf(start, sizeof start, "\n%s=", key);
  const char *line = strstr(description, start), *text = line ? line + length : absent;
  Value value;
  snprintf(value.text, sizeof value.text, "%.*s", (int)strcspn(text, "\r\n"), text);
  return value;
}

static bool is_near(double a, double b, double share) {
  return fabs(a - b) <= share * b && b > 0;
}

/* The share by which a resolution may be off. ImageJ cuts it to six decimals, which leaves three digits of
 * 1 / 5300. */
static double rounding_of(double resolution) {
  const double millionths = resolution * 1e6;
  return is_near(round(millionths), millionths, 2e-7) ? 1 / millionths : 0;
}

/* A pixel size of three digits, such as 5000, is taken to have come through the rounding whole. */
static bool is_round(double pixel) {
  const double place = pow(10, floor(log10(pixel)) - 2);
  return is_near(round(pixel / place) * place, pixel, 2e-7);
}

/* The pixel's size along the axis of a resolution tag, or 0. The spacing settles what the tag leaves open. */
static double read_pixel(TIFF *tiff, uint32_t tag, const char *unit, double spacing_m, VolumeInfo *info) {
  float resolution = 0;
  uint16_t tag_unit = RESUNIT_NONE;
  TIFFGetField(tiff, tag, &resolution);
  TIFFGetField(tiff, TIFFTAG_RESOLUTIONUNIT, &tag_unit);
  if (!(resolution > 0)) return 0;
  const double rounding = rounding_of(resolution), slack = clamp(rounding, 1e-3, 0.1);
  double pixel_m = metadata_length(1 / (double)resolution, unit);
  if (pixel_m > 0 && tag_unit == RESUNIT_CENTIMETER && !is_near(pixel_m, spacing_m, slack)) {
    /* With unit=um, ImageJ takes the tag's word for it. With other units, programs disagree. */
    const double by_tag_m = metadata_length(1 / (double)resolution, "cm");
    if (strcmp(unit, "um") != 0 && !is_near(by_tag_m, pixel_m, slack) &&
        !is_near(by_tag_m, spacing_m, slack)) {
      snprintf(info->voxel_remark, sizeof info->voxel_remark,
               "its resolution is per cm by the TIFF's tag, but per %s by its ImageJ description", unit);
      return 0;
    }
    pixel_m = by_tag_m;
  }
  if (is_near(pixel_m, spacing_m, fmin(rounding, slack))) return spacing_m;
  if (rounding <= 1e-3 || pixel_m == 0 || is_round(1 / (double)resolution)) return pixel_m;
  snprintf(info->voxel_remark, sizeof info->voxel_remark,
           "ImageJ rounded its pixel size, which lies between %s and %s",
           quantity_text(pixel_m / (1 + rounding), DIMENSION_LENGTH).text,
           quantity_text(pixel_m, DIMENSION_LENGTH).text);
  return 0;
}

static void read_scale(TIFF *tiff, const char *description, TiffMetadata *metadata, VolumeInfo *info) {
  const Value unit = value_of(description, "unit", ""), z_unit = value_of(description, "zunit", unit.text);
  const Value spacing = value_of(description, "spacing", "");
  double *voxel_m = info->voxel_m;
  voxel_m[2] = metadata_length(fabs(metadata_number(spacing.text)), z_unit.text);
  voxel_m[0] = read_pixel(tiff, TIFFTAG_XRESOLUTION, unit.text, voxel_m[2], info);
  voxel_m[1] =
      read_pixel(tiff, TIFFTAG_YRESOLUTION, value_of(description, "yunit", unit.text).text, voxel_m[2], info);
  /* ImageJ leaves out a spacing of 1, and one that was never set. Only pixels of that size settle which. */
  const double one_m = metadata_length(1, z_unit.text);
  if (!spacing.text[0] && is_near(voxel_m[0], one_m, 1e-6) && is_near(voxel_m[1], one_m, 1e-6))
    metadata->unsaid_spacing_m = one_m;
  if (voxel_m[0] == 0 && unit.text[0] && !info->voxel_remark[0])
    snprintf(info->voxel_remark, sizeof info->voxel_remark,
             "its ImageJ scale (unit=%s) is a placeholder, not a length", unit.text);
}

/* cf numbers the functions of Analyze > Calibrate. Signed 16-bit images are saved as a line with c0=-32768.
 */
static Calibration read_calibration(const char *description) {
  enum { STRAIGHT_LINE = 0, NO_FUNCTION = 20 };
  const double function = metadata_number(value_of(description, "cf", "0").text);
  if (function == NO_FUNCTION) return (Calibration){.kind = CALIBRATION_NONE};
  if (function != STRAIGHT_LINE) return (Calibration){.kind = CALIBRATION_CURVE};
  return calibration_line(metadata_number(value_of(description, "c0", "0").text),
                          metadata_number(value_of(description, "c1", "1").text));
}

void imagej_read(TIFF *tiff, const char *description, TiffMetadata *metadata, VolumeInfo *info) {
  metadata->dialect = DIALECT_IMAGEJ;
  metadata->pages = metadata_count(value_of(description, "images", "").text, 0);
  metadata->channels = metadata_count(value_of(description, "channels", "").text, 1);
  metadata->slices = metadata_count(value_of(description, "slices", "").text, 1);
  metadata->frames = metadata_count(value_of(description, "frames", "").text, 1);
  read_scale(tiff, description, metadata, info);
  uint16_t bits = 0;
  TIFFGetField(tiff, TIFFTAG_BITSPERSAMPLE, &bits);
  if (bits <= 16) info->calibration = read_calibration(description); /* ImageJ applies none to floats */
}
