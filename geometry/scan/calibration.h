/* A viewer shows a calibrated file's values otherwise than they are stored, and users copy what they see. */
#pragma once

#include "geometry/scan/pass.h"
#include "geometry/scan/scan.h"

/* Collective. Refuses a threshold or a label that may be meant as a calibrated value. */
Status calibration_check(const Pass *pass, const ScanOptions *options, Messages *messages, Error *err);
