/* A viewer shows a calibrated file's values otherwise than they are stored, and users copy what they see. */
#ifndef PERMEA_GEOMETRY_SCAN_CALIBRATION_H
#define PERMEA_GEOMETRY_SCAN_CALIBRATION_H

#include "geometry/scan/pass.h"
#include "geometry/scan/scan.h"

/* Collective. Refuses a threshold or a label that may be meant as a calibrated value. */
Status calibration_check(const Pass *pass, const ScanOptions *options, Messages *messages, Error *err);

#endif
