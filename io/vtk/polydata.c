#include "io/vtk/polydata.h"

#include <inttypes.h>
#include <string.h>

#include "io/vtk/blocks.h"

typedef struct {
  const char *name;
  size_t bytes;
} Type;

static const Type FLOAT32 = {"Float32", 4}, INT32 = {"Int32", 4}, INT64 = {"Int64", 8}, UINT8 = {"UInt8", 1};

typedef struct {
  const char *lead; /* the tags before it */
  const char *name;
  Type type;
  int components;
  int64_t count;
  const void *values;
  int64_t first, step; /* of a sequence of INT64, which stands in for values that are NULL */
} Array;

static void fill_array(const void *context, Range rows, void *out, void *scratch) {
  (void)scratch;
  const Array *array = context;
  const int64_t bytes = array->components * (int64_t)array->type.bytes;
  if (array->values)
    memcpy(out, (const char *)array->values + rows.begin * bytes, (size_t)(range_length(rows) * bytes));
  else
    for (int64_t i = 0; i < range_length(rows); i++)
      ((int64_t *)out)[i] = array->first + (rows.begin + i) * array->step;
}

static int print_array(FILE *file, const Array *array) {
  fprintf(file, "%s        <DataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%d\" format=\"binary\">\n",
          array->lead, array->type.name, array->name, array->components);
  const Rows rows = {array->count, (size_t)array->components * array->type.bytes, 0, fill_array, array};
  const int failure = vtk_write_rows(file, &rows, (Progress){.show = NULL});
  fputs("\n        </DataArray>\n", file);
  return failure;
}

#define FIRST(tag) "      <" tag ">\n"
#define NEXT(before, tag) "      </" before ">\n" FIRST(tag)

/* The arrays end with those of the cells, whose element is `kind`, and then one with no name. */
static Status write_piece(int64_t points, const char *kind, int64_t cells, const Array *arrays,
                          const char *path, Error *err) {
  AtomicFile atomic;
  FILE *file = NULL;
  TRY(atomic_file_open(&atomic, path, &file, err));
  vtk_print_root(file, "PolyData");
  fprintf(file, "  <PolyData>\n    <Piece NumberOfPoints=\"%" PRId64 "\" NumberOf%s=\"%" PRId64 "\">\n",
          points, kind, cells);
  int failure = 0;
  for (const Array *array = arrays; array->name && !failure; array++) failure = print_array(file, array);
  fprintf(file, "      </%s>\n    </Piece>\n  </PolyData>\n</VTKFile>\n", kind);
  return vtk_close(&atomic, file, failure, err);
}

Status vtk_write_lines(const Polylines *lines, const char *path, Error *err) {
  const int64_t points = lines->points, cells = lines->cells;
  const Array arrays[] = {
      {FIRST("PointData Scalars=\"speed\""), "speed", FLOAT32, 1, points, .values = lines->speed_m_s},
      {"", "pressure", FLOAT32, 1, points, .values = lines->pressure_pa},
      {"", "travel_time", FLOAT32, 1, points, .values = lines->time_s},
      {NEXT("PointData", "CellData"), "line", INT32, 1, cells, .values = lines->line},
      {"", "arrived", UINT8, 1, cells, .values = lines->arrived},
      {NEXT("CellData", "Points"), "Points", FLOAT32, 3, points, .values = lines->places_m},
      {NEXT("Points", "Lines"), "connectivity", INT64, 1, points, .step = 1},
      {"", "offsets", INT32, 1, cells, .values = lines->starts + 1},
      {.name = NULL}};
  return write_piece(points, "Lines", cells, arrays, path, err);
}

Status vtk_write_triangles(const PolyTriangles *triangles, const char *path, Error *err) {
  const int64_t points = triangles->points, cells = triangles->cells;
  const Array arrays[] = {
      {FIRST("PointData Normals=\"Normals\""), "Normals", FLOAT32, 3, points, .values = triangles->normals},
      {NEXT("PointData", "Points"), "Points", FLOAT32, 3, points, .values = triangles->places_m},
      {NEXT("Points", "Polys"), "connectivity", INT64, 1, 3 * cells, .values = triangles->corners},
      {"", "offsets", INT64, 1, cells, .first = 3, .step = 3},
      {.name = NULL}};
  return write_piece(points, "Polys", cells, arrays, path, err);
}
