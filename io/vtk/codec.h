/* VTK's compressor, for C. Several threads may call these at once. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define VTK_COMPRESSOR "vtkLZ4DataCompressor"

/* The room that compressing so many bytes may take, or 0 if memory ran out. */
size_t vtk_compressed_limit(size_t bytes);

/* Returns the number of bytes put in `out`, or 0 if memory ran out. */
size_t vtk_compress(const uint8_t *in, size_t bytes, uint8_t *out, size_t room);

#ifdef __cplusplus
}
#endif
