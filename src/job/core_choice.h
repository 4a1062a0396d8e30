/* Decides whether the sample is looked for within its input, and in what shape it is solved. */
#pragma once

#include "src/options/settings.h"
#include "src/study/memory_forecast.h"

/* `axis` is that of the flow, or the first of several. */
CoreOptions core_choose(const Settings *settings, Purpose purpose, int axis);
