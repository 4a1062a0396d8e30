#include "io/vtk/isosurface.h"

#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkFlyingEdges3D.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkSMPTools.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <mutex>
#include <new>

namespace {

/* VTK's settings belong to the whole process, which may be a caller's. So jobs take turns to change them, and
 * put them back. During a turn, failures are returned and not printed. */
class Turn {
  static inline std::mutex lock;
  const std::lock_guard<std::mutex> held{lock};
  const int printed = vtkObject::GetGlobalWarningDisplay();

 public:
  Turn() {
    vtkObject::GlobalWarningDisplayOff();
  }
  ~Turn() {
    vtkObject::SetGlobalWarningDisplay(printed);
  }
};

/* VTK's own threads would not heed --threads. Only for use during a turn. */
void update_alone(vtkAlgorithm *filter) {
  vtkSMPTools::LocalScope(vtkSMPTools::Config(1, "Sequential", false), [&] { filter->Update(); });
}

void find_surface(const Body &levels, vtkPolyData *data) {
  vtkNew<vtkImageData> image;
  image->SetDimensions((int)levels.size[0], (int)levels.size[1], (int)levels.size[2]);
  image->SetSpacing(levels.spacing_m, levels.spacing_m, levels.spacing_m);
  image->SetOrigin(levels.origin_m);
  vtkNew<vtkUnsignedCharArray> values;
  values->SetArray(levels.values, image->GetNumberOfPoints(), 1 /* VTK must not free it */);
  image->GetPointData()->SetScalars(values);
  vtkNew<vtkFlyingEdges3D> filter;
  filter->SetInputData(image);
  filter->SetValue(0, (double)LEVEL_INSIDE - 0.5);
  filter->ComputeScalarsOff();
  update_alone(filter);
  data->ShallowCopy(filter->GetOutput());
}

float *floats_of(vtkDataArray *array) {
  return vtkFloatArray::SafeDownCast(array)->GetPointer(0);
}

} // namespace

bool isosurface_build(const Body *levels, const double bounds_m[6], Isosurface *isosurface) try {
  *isosurface = Isosurface{};
  const Turn turn;
  vtkPolyData *data = vtkPolyData::New();
  isosurface->owner = data;
  find_surface(*levels, data);
  const int64_t points = data->GetNumberOfPoints();
  if (points == 0) return true;
  if (!data->GetPolys()->ConvertTo64BitStorage()) return false;
  float *places = floats_of(data->GetPoints()->GetData());
  for (int64_t i = 0; i < 3 * points; i += 3)
    for (int d = 0; d < 3; d++)
      places[i + d] = std::clamp(places[i + d], (float)bounds_m[d], (float)bounds_m[3 + d]);
  isosurface->triangles = {points, data->GetNumberOfPolys(), places,
                           floats_of(data->GetPointData()->GetNormals()),
                           data->GetPolys()->GetConnectivityArray64()->GetPointer(0)};
  return true;
} catch (const std::bad_alloc &) {
  return false;
}

void isosurface_release(Isosurface *isosurface) {
  if (isosurface->owner) static_cast<vtkPolyData *>(isosurface->owner)->Delete();
  *isosurface = Isosurface{};
}
