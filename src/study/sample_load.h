/* From an input and its options to a Sample. */
#pragma once

#include "src/study/sample.h"

SampleOptions sample_defaults(void);

/* The generator's options for a kind given by its name. */
Status sample_recipe(const char *kind, const SampleOptions *options, GenerateOptions *recipe, Error *err);

/* The caller calls sample_release, after a failure too. */
Status sample_load(const char *input, const SampleOptions *options, Sample *sample, Messages *messages,
                   Error *err);

/* The same for a scan that is loaded already, at a threshold one step lower or higher. */
Status sample_load_stepped(const char *input, const Sample *sample, const SampleOptions *options,
                           bool is_higher, Sample *other, Error *err);

/* The options that load a sample again, with what was settled the first time. */
SampleOptions sample_options_again(const Sample *sample, const SampleOptions *options);
