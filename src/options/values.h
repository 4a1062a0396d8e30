/* The parsers of option values. Each is a Parser; its comment names the type of its target. */
#ifndef PERMEA_OPTIONS_VALUES_H
#define PERMEA_OPTIONS_VALUES_H

#include "src/options/options.h"

#define DECLARE_PARSER(name) Status name(const Option *option, const char *text, void *target, Error *err)

DECLARE_PARSER(parse_switch);         /* bool; a flag gives NULL, and a case file true or false */
DECLARE_PARSER(parse_choice);         /* an enum */
DECLARE_PARSER(parse_int);            /* int */
DECLARE_PARSER(parse_int64);          /* int64_t */
DECLARE_PARSER(parse_quantity);       /* double */
DECLARE_PARSER(parse_list);           /* List */
DECLARE_PARSER(parse_path);           /* char[PATH_MAX] */
DECLARE_PARSER(parse_text);           /* char[TEXT_LIMIT] */
DECLARE_PARSER(parse_unit);           /* double, in metres */
DECLARE_PARSER(parse_padding);        /* double[3], in metres */
DECLARE_PARSER(parse_shape);          /* int64_t[3] */
DECLARE_PARSER(parse_crop);           /* Box */
DECLARE_PARSER(parse_fields);         /* unsigned, of FIELD_ flags */
DECLARE_PARSER(parse_scalar_type);    /* ScalarType */
DECLARE_PARSER(parse_voxel_size);     /* ScanOptions */
DECLARE_PARSER(parse_labels);         /* ScanOptions */
DECLARE_PARSER(parse_threshold);      /* ScanOptions */
DECLARE_PARSER(parse_threshold_step); /* double */
DECLARE_PARSER(parse_core);           /* ScanOptions */
DECLARE_PARSER(parse_buffer);         /* double, in metres; negative for auto */
DECLARE_PARSER(parse_probes);         /* SweepOptions */
DECLARE_PARSER(parse_depth);          /* SampleOptions */
DECLARE_PARSER(parse_expectation);    /* Expectations */
DECLARE_PARSER(parse_interval);       /* double: seconds, CHECKPOINT_AUTO or CHECKPOINT_OFF */

#endif
