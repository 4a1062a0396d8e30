/* From an input and its options to a Sample. */
#pragma once

#include "src/study/sample.h"

SampleOptions sample_defaults(void);

/* The generator's options for a kind given by its name. */
Status sample_recipe(const char *kind, const SampleOptions *options, GenerateOptions *recipe, Error *err);

/* The caller calls sample_release, after a failure too. */
Status sample_load(const char *input, const SampleOptions *options, Sample *sample, Messages *messages,
                   Error *err);

/* The same for a loaded scan at the lower (side 0) or higher (1) threshold of the options' step. */
Status sample_stepped(const Sample *sample, const SampleOptions *options, int side, Sample *stepped,
                      Error *err);
