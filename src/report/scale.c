#include "src/report/scale.h"

#include <float.h>
#include <glib.h>

/* An axis reaches no further than this, so that its length is finite. */
#define LARGEST 1e300

void data_range_add(DataRange *extent, double value) {
  if (!isfinite(value)) return;
  extent->least = fmin(extent->least, value);
  extent->most = fmax(extent->most, value);
  if (value > 0) extent->least_positive = fmin(extent->least_positive, value);
}

/* With room around the values, and at least two powers of ten to label. */
static void fit_log(DataRange extent, Scale *scale) {
  const double low = log10(extent.least_positive), high = log10(extent.most), room = 0.04 * (high - low);
  scale->first = fmax(low - room, DBL_MIN_10_EXP);
  scale->last = fmin(high + room, DBL_MAX_10_EXP);
  if (floor(scale->last) > ceil(scale->first)) return;
  if (low - floor(low) < ceil(high) - high) scale->first = floor(low);
  else scale->last = ceil(high);
}

/* Values that hardly differ are shown as such, not magnified. */
static void fit_linear(const Axis *axis, DataRange extent, Scale *scale) {
  if (extent.least > extent.most) extent.least = 0, extent.most = 1;
  const double low = axis->from_zero ? fmin(extent.least, 0) : extent.least, high = extent.most;
  double room = fmax(0.06 * (high - low), 0.01 * fmax(fabs(low), fabs(high)));
  if (room < 1e-200) room = 1;
  scale->first = axis->from_zero && low == 0 ? 0 : low - room;
  scale->last = high + room;
}

/* Keeps a linear axis's labels short, by an SI prefix or else by a power of ten in its title. */
static void choose_unit(const Axis *axis, Scale *scale) {
  const double size = fmax(fmax(fabs(scale->first), fabs(scale->last)), axis->unit_for);
  const Prefix prefix = axis->prefixed && !scale->log ? prefix_for(size) : (Prefix){"", 1};
  const double rest = size / prefix.factor;
  const double power = scale->log || (rest >= 0.01 && rest < 1e5) ? 1 : pow(1000, floor(log10(rest) / 3));
  const Text unit =
      format_text("%s%s%s%s", power == 1 ? "" : NUMBER(power), power != 1 && axis->unit ? " " : "",
                  prefix.symbol, axis->unit ? axis->unit : "");
  scale->factor = prefix.factor * power;
  scale->title = *unit.text ? format_text("%s (%s)", axis->name, unit.text) : format_text("%s", axis->name);
}

Scale scale_fit(const Axis *axis, DataRange extent) {
  const bool given = axis->first != axis->last;
  extent.least = fmax(extent.least, -LARGEST);
  extent.most = fmin(extent.most, LARGEST);
  extent.least_positive = fmax(extent.least_positive, 1 / LARGEST);
  Scale scale = {.first = axis->first, .last = axis->last};
  scale.log = axis->log && (given || extent.most >= 10 * extent.least_positive);
  if (!given && scale.log) fit_log(extent, &scale);
  else if (!given) fit_linear(axis, extent, &scale);
  choose_unit(axis, &scale);
  if (given || !scale.log)
    scale.first = scale_place(&scale, scale.first), scale.last = scale_place(&scale, scale.last);
  return scale;
}

static double share_of_place(const Scale *scale, double place) {
  return (place - scale->first) / (scale->last - scale->first);
}

double scale_share(const Scale *scale, double value) {
  return scale->log && value <= 0 ? NAN : share_of_place(scale, scale_place(scale, value));
}

double text_width(const char *text) {
  return 6.7 * (double)g_utf8_strlen(text, -1);
}

/* The nearest of 1, 2 and 5 times a power of ten. It is under 1.6 times `rough`. */
static double round_step(double rough) {
  const double power = pow(10, floor(log10(rough))), rest = rough / power;
  return power * (rest < 1.5 ? 1 : (rest < 3.2 ? 2 : (rest < 7 ? 5 : 10)));
}

static int add_minor_ticks(const Scale *scale, double lowest_power, Tick *ticks, int count) {
  for (int power = (int)lowest_power; power < fmax(scale->first, scale->last); power++)
    for (int digit = 2; digit <= 9; digit++) {
      const double share = share_of_place(scale, power + log10(digit));
      if (share >= 0 && share <= 1 && count < TICK_LIMIT) ticks[count++] = (Tick){share, .minor = true};
    }
  return count;
}

int scale_ticks(const Scale *scale, double pixels, bool vertical, Tick ticks[TICK_LIMIT]) {
  const double low = fmin(scale->first, scale->last), high = fmax(scale->first, scale->last);
  const double pitch = vertical ? (scale->log ? 24 : 46) : 64;   /* the pixels wanted between ticks */
  const double rough = (high - low) / fmax(pixels / pitch, 3.2); /* which leaves at least two */
  const double step = round_step(scale->log ? fmax(rough, 1) : rough), first = ceil(low / step - 1e-6);
  double room = TEXT_HEIGHT + 3;
  int count = 0;
  for (; count < TICK_LIMIT && first + count <= high / step + 1e-6; count++) {
    const double place = (first + count) * step;
    ticks[count] = (Tick){share_of_place(scale, place),
                          .label = scale->log ? format_number(pow(10, place), 1) : format_number(place, 12)};
    if (!vertical) room = fmax(room, text_width(ticks[count].label.text) + 8);
  }
  const int stride = (int)ceil(room / (pixels * step / (high - low)));
  for (int i = 0; i < count; i++)
    if (i % stride != 0) ticks[i].label = (Text){""};
  return scale->log && step == 1 ? add_minor_ticks(scale, first - 1, ticks, count) : count;
}
