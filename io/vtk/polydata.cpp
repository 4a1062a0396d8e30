#include "io/vtk/polydata.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkErrorCode.h>
#include <vtkFloatArray.h>
#include <vtkFlyingEdges3D.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkSMPTools.h>
#include <vtkTypeInt32Array.h>
#include <vtkUnsignedCharArray.h>
#include <vtkXMLPolyDataWriter.h>

#include <algorithm>
#include <mutex>
#include <new>
#include <numeric>
#include <ostream>

#include "io/vtk/quiet_buffer.h"

extern "C" {
#include "io/atomic_file.h"
}

namespace {

template <typename Array, typename Value>
vtkSmartPointer<Array> borrow(const char *name, Value *values, vtkIdType count, int components = 1) {
  auto array = vtkSmartPointer<Array>::New();
  array->SetName(name);
  array->SetNumberOfComponents(components);
  array->SetArray(values, count * components, 1 /* VTK must not free it */);
  return array;
}

void make_lines(const Polylines &lines, vtkPolyData *data) {
  vtkNew<vtkPoints> points;
  points->SetData(borrow<vtkFloatArray>("Points", lines.places_m, lines.points, 3));
  data->SetPoints(points);
  vtkNew<vtkTypeInt32Array> order;
  order->SetNumberOfValues(lines.points);
  std::iota(order->GetPointer(0), order->GetPointer(0) + lines.points, 0);
  vtkNew<vtkCellArray> cells;
  cells->SetData(borrow<vtkTypeInt32Array>("offsets", lines.starts, lines.cells + 1), order);
  data->SetLines(cells);
  data->GetPointData()->SetScalars(borrow<vtkFloatArray>("speed", lines.speed_m_s, lines.points));
  data->GetPointData()->AddArray(borrow<vtkFloatArray>("pressure", lines.pressure_pa, lines.points));
  data->GetPointData()->AddArray(borrow<vtkFloatArray>("travel_time", lines.time_s, lines.points));
  data->GetCellData()->AddArray(borrow<vtkTypeInt32Array>("line", lines.line, lines.cells));
  data->GetCellData()->AddArray(borrow<vtkUnsignedCharArray>("arrived", lines.arrived, lines.cells));
}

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

void make_surface(const Levels &levels, const double bounds_m[6], vtkPolyData *data) {
  vtkNew<vtkImageData> image;
  image->SetDimensions((int)levels.size[0], (int)levels.size[1], (int)levels.size[2]);
  image->SetSpacing(levels.spacing_m, levels.spacing_m, levels.spacing_m);
  image->SetOrigin(levels.origin_m);
  image->GetPointData()->SetScalars(
      borrow<vtkUnsignedCharArray>("level", levels.values, image->GetNumberOfPoints()));
  vtkNew<vtkFlyingEdges3D> contour;
  contour->SetInputData(image);
  contour->SetValue(0, (double)LEVEL_INSIDE - 0.5);
  contour->ComputeScalarsOff();
  update_alone(contour);
  data->ShallowCopy(contour->GetOutput());
  if (data->GetNumberOfPoints() == 0) return;
  data->GetPolys()->ConvertToSmallestStorage();
  float *places = vtkFloatArray::SafeDownCast(data->GetPoints()->GetData())->GetPointer(0);
  for (vtkIdType i = 0; i < 3 * data->GetNumberOfPoints(); i++)
    places[i] = std::clamp(places[i], (float)bounds_m[i % 3], (float)bounds_m[3 + i % 3]);
  data->GetPoints()->GetData()->Modified();
}

struct StreamWriter : vtkXMLPolyDataWriter {
  static StreamWriter *New() {
    VTK_STANDARD_NEW_BODY(StreamWriter);
  }
  using vtkXMLWriter::Stream;
};

Status write(vtkPolyData *data, FILE *file, const char *path, Error *err) {
  QuietBuffer buffer(fileno(file));
  std::ostream stream(&buffer);
  stream.imbue(std::locale::classic());
  vtkNew<StreamWriter> writer;
  writer->SetInputData(data);
  writer->Stream = &stream;
  writer->SetDataModeToBinary(); /* appended data does not open in ParaView with a current expat */
  writer->SetHeaderTypeToUInt64();
  writer->SetCompressorTypeToLZ4();
  const bool written = writer->Write() == 1 && writer->GetErrorCode() == vtkErrorCode::NoError;
  stream.flush();
  return written && !buffer.failure() ? STATUS_OK : write_error(path, buffer.failure(), err);
}

template <typename Make>
Status make_and_write(const char *path, Error *err, Make make) {
  AtomicFile atomic;
  FILE *file = nullptr;
  TRY(atomic_file_open(&atomic, path, &file, err));
  Status status = STATUS_OK;
  try {
    const Turn turn;
    vtkNew<vtkPolyData> data;
    make(data);
    status = write(data, file, path, err);
  } catch (const std::bad_alloc &) {
    status = error_memory(err, "the VTK file");
  }
  return atomic_file_close(&atomic, file, status, err);
}

} // namespace

Status vtk_write_lines(const Polylines *lines, const char *path, Error *err) {
  return make_and_write(path, err, [&](vtkPolyData *data) { make_lines(*lines, data); });
}

Status vtk_write_surface(const Levels *levels, const double bounds_m[6], const char *path, int64_t *triangles,
                         Error *err) {
  return make_and_write(path, err, [&](vtkPolyData *data) {
    make_surface(*levels, bounds_m, data);
    *triangles = data->GetNumberOfPolys();
  });
}
