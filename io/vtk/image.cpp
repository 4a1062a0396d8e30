#include "io/vtk/image.h"

#include <vtkErrorCode.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkUnsignedCharArray.h>
#include <vtkXMLImageDataWriter.h>

#include <cerrno>
#include <new>

extern "C" {
#include "io/staged.h"
}

namespace {

template <typename Array, typename Value>
void borrow(vtkImageData *data, const char *name, int components, Value *values) {
  vtkNew<Array> array;
  array->SetName(name);
  array->SetNumberOfComponents(components);
  array->SetArray(values, data->GetNumberOfPoints() * components, 1 /* VTK must not free it */);
  data->GetPointData()->AddArray(array);
}

Status write(const FlowImage *image, const Staged *staged, Error *err) {
  vtkObject::GlobalWarningDisplayOff(); /* failures are returned, not printed */
  vtkNew<vtkImageData> data;
  const double h = image->voxel_m;
  data->SetDimensions((int)image->size[0], (int)image->size[1], (int)image->size[2]);
  data->SetSpacing(h, h, h);
  data->SetOrigin(image->corner_m[0] + h / 2, image->corner_m[1] + h / 2, image->corner_m[2] + h / 2);
  borrow<vtkFloatArray>(data, "velocity", 3, image->velocity_m_s);
  borrow<vtkFloatArray>(data, "pressure", 1, image->pressure_pa);
  borrow<vtkUnsignedCharArray>(data, "pore", 1, image->pore);
  data->GetPointData()->SetActiveVectors("velocity");
  data->GetPointData()->SetActiveScalars("pressure");

  vtkNew<vtkXMLImageDataWriter> writer;
  writer->SetInputData(data);
  writer->SetFileName(staged->temporary);
  writer->SetDataModeToBinary(); /* appended data does not open in ParaView with a current expat */
  writer->SetHeaderTypeToUInt64();
  writer->SetCompressorTypeToLZ4();
  /* VTK takes any errno that it finds after a write for that write's failure. */
  errno = 0;
  const bool written = writer->Write() == 1; /* also 1 on many failures */
  const unsigned long code = writer->GetErrorCode();
  if (written && code == vtkErrorCode::NoError) return STATUS_OK;
  if (code == vtkErrorCode::OutOfDiskSpaceError) return write_error(staged->path, ENOSPC, err);
  return write_error(staged->path, code < vtkErrorCode::FirstVTKErrorCode ? (int)code : EIO, err);
}

} // namespace

Status vtk_write_image(const FlowImage *image, const char *path, Error *err) {
  Staged staged;
  TRY(staged_begin(&staged, path, err));
  Status status = STATUS_OK;
  try {
    status = write(image, &staged, err);
  } catch (const std::bad_alloc &) {
    status = error_memory(err, "the VTK file");
  }
  return staged_finish(&staged, status, err);
}
