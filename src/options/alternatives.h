/* Options that say the same thing in different ways, such as --pore and --threshold. */
#pragma once

#include "src/options/options.h"

/* Takes back the other ways, so that `option` can replace what a case file or a whole batch has set. */
void option_drop_alternatives(const Option *option, Settings *settings);

/* Whether the settings were given an option that replaces this one. */
bool option_is_replaced(const Option *option, const Settings *settings);
