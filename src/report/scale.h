/* The range, the ticks and the labels of a chart's axis. */
#pragma once

#include "src/report/format.h"

/* As it is asked for. Values are in the unit given. */
typedef struct {
  const char *name, *unit; /* the unit may be NULL */
  bool prefixed;           /* the unit takes an SI prefix */
  bool log;                /* where the values span a factor of ten */
  bool from_zero;
  double first, last; /* its ends, unless they are equal: then the values decide */
  double unit_for;    /* a value that the prefix must suit too, so that two axes can share one */
} Axis;

/* The least and greatest of some values, and the least that is above zero. */
typedef struct {
  double least, most, least_positive;
} DataRange;

#define DATA_RANGE_EMPTY ((DataRange){INFINITY, -INFINITY, INFINITY})

void data_range_add(DataRange *extent, double value);

/* As it is drawn. */
typedef struct {
  Text title;
  bool log;
  double factor;
  double first, last; /* as places; they always differ */
} Scale;

Scale scale_fit(const Axis *axis, DataRange extent);

/* Not finite for a value that has no place. */
static inline double scale_place(const Scale *scale, double value) {
  return scale->log ? log10(value) : value / scale->factor;
}

/* From 0 at the first end to 1 at the last, and on beyond them. NaN for a value that has no place. */
double scale_share(const Scale *scale, double value);

/* In pixels, at most. The reader's font is unknown, so each letter gets the room of a digit. */
enum { TEXT_HEIGHT = 12 };
double text_width(const char *text);

typedef struct {
  double share;
  bool minor; /* between two powers of ten */
  Text label; /* empty where there is no room for one */
} Tick;

enum { TICK_LIMIT = 200 };

/* The ticks at round values of an axis of up to 1000 pixels. Returns their number. */
int scale_ticks(const Scale *scale, double pixels, bool vertical, Tick ticks[TICK_LIMIT]);
