/* Holds a result against the values of --expect. */
#pragma once

#include "src/job/summary.h"
#include "src/options/expect.h"

/* Adds each to the summary, beside what that holds, and warns of any that is missed. */
void expectations_judge(const Expectations *expectations, Summary *summary, Messages *messages);
