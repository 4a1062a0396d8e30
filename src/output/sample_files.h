/* A sample as a TIFF stack or an STL file. */
#pragma once

#include "geometry/generate/generate.h"
#include "geometry/generate/scanner.h"

/* Writes 8-bit slices with pore as 0 and solid as 255. A `voxel_m` of 0 writes no scale. */
Status mask_write_tiff(const Mask *mask, double voxel_m, const char *path, Error *err);

/* Writes a generated sample's solid as a closed binary STL file, cut at the box, with coordinates from 0 in
 * units of `unit_m` metres. The file is written whole or not at all. */
Status generated_write_stl(const GenerateOptions *options, const char *path, double unit_m,
                           GenerateInfo *info, Messages *messages, Error *err);

/* A model scan of a medium, which wraps round along each axis whose faces match. */
Status scan_write_tiff(const Medium *fine, ScannerOptions options, uint64_t seed, const char *path,
                       Error *err);
#define SCAN_CONTENT "a model scan, in which pore is 80 and solid is 176"
