/* VTK's compressor and text encoding, for C. Several threads may call these at once. */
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

static inline size_t vtk_encoded_length(size_t bytes) {
  return (bytes + 2) / 3 * 4;
}

/* Base64, with no terminator. */
void vtk_encode(const void *in, size_t bytes, uint8_t *out);

#ifdef __cplusplus
}
#endif
