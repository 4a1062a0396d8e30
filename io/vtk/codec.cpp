#include "io/vtk/codec.h"

#include <vtkLZ4DataCompressor.h>
#include <vtkNew.h>

#include <new>

size_t vtk_compressed_limit(size_t bytes) try {
  return vtkNew<vtkLZ4DataCompressor>()->GetMaximumCompressionSpace(bytes);
} catch (const std::bad_alloc &) {
  return 0;
}

size_t vtk_compress(const uint8_t *in, size_t bytes, uint8_t *out, size_t room) try {
  vtkNew<vtkLZ4DataCompressor> compressor;
  compressor->SetCompressionLevel(1); /* the fastest; floats pack hardly better at any other */
  return compressor->Compress(in, bytes, out, room);
} catch (const std::bad_alloc &) {
  return 0;
}
