#include "io/vtk/piece.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "io/atomic_file.h"
#include "io/vtk/blocks.h"

typedef struct {
  const Piece *piece;
  const ImageArray *array;
} Layer;

static size_t point_bytes(const ImageArray *array) {
  return (size_t)array->components * (array->type == IMAGE_FLOAT ? sizeof(float) : 1);
}

static size_t row_bytes(const Piece *piece, const ImageArray *array) {
  return (size_t)window_points(piece->window, 0) * point_bytes(array);
}

static size_t bytes_before(const Piece *piece, const ImageArray *array) {
  size_t bytes = 0;
  for (const ImageArray *other = piece->image->arrays; other < array; other++)
    bytes += row_bytes(piece, other);
  return bytes * (size_t)window_points(piece->window, 1);
}

static void pick_row(const Piece *piece, const ImageArray *array, int64_t row, uint8_t *out, void *scratch) {
  const ImageWindow window = piece->window;
  const int64_t *begin = window.box.begin, height = window_points(window, 1), y = row % height,
                slice = piece->slices.first + row / height;
  const size_t bytes = point_bytes(array), length = row_bytes(piece, array);
  if (piece->lent && slice == piece->slices.last) {
    memcpy(out, piece->lent + bytes_before(piece, array) + (size_t)y * length, length);
    return;
  }
  const size_t whole = (size_t)piece->image->size[0] * bytes;
  array->fill_row(array->context, begin[1] + y * window.step,
                  begin[2] + slice * window.step - piece->image->held.begin,
                  memset(length == whole ? out : scratch, 0, whole));
  if (length == whole) return;
  const uint8_t *from = (const uint8_t *)scratch + (size_t)begin[0] * bytes;
  if (window.step == 1) memcpy(out, from, length);
  else
    for (size_t at = 0; at < length; at += bytes) memcpy(out + at, from + at * (size_t)window.step, bytes);
}

static void pick_rows(const void *context, Range rows, void *out, void *scratch) {
  const Layer *layer = context;
  const size_t length = row_bytes(layer->piece, layer->array);
  for (int64_t i = 0; i < range_length(rows); i++)
    pick_row(layer->piece, layer->array, rows.begin + i, (uint8_t *)out + (size_t)i * length, scratch);
}

size_t piece_slice_bytes(const Piece *piece) {
  return bytes_before(piece, piece->image->arrays + piece->image->array_count);
}

Status piece_copy_slice(const Piece *piece, int64_t slice, uint8_t *out, Error *err) {
  const Image *image = piece->image;
  const Piece one = {image, piece->window, {slice, slice}, NULL};
  for (const ImageArray *array = image->arrays; array < image->arrays + image->array_count; array++) {
    void *scratch = malloc((size_t)image->size[0] * point_bytes(array));
    if (!scratch) return error_memory(err, "the VTK file");
    for (int64_t y = 0; y < window_points(piece->window, 1); y++, out += row_bytes(piece, array))
      pick_row(&one, array, y, out, scratch);
    free(scratch);
  }
  return STATUS_OK;
}

static void print_extent(FILE *file, const char *key, const Piece *piece) {
  fprintf(file, " %s=\"0 %" PRId64 " 0 %" PRId64 " %" PRId64 " %" PRId64 "\"", key,
          window_points(piece->window, 0) - 1, window_points(piece->window, 1) - 1, piece->slices.first,
          piece->slices.last);
}

static void print_head(FILE *file, const char *type, const Piece *piece) {
  const Image *image = piece->image;
  const double spacing = image->voxel_m * piece->window.step;
  double origin[3];
  for (int d = 0; d < 3; d++)
    origin[d] = image->corner_m[d] + ((double)piece->window.box.begin[d] + 0.5) * image->voxel_m;
  vtk_print_root(file, type);
  fprintf(file, "  <%s", type);
  print_extent(file, "WholeExtent", piece);
  fprintf(file, " Origin=\"%.15g %.15g %.15g\" Spacing=\"%.15g %.15g %.15g\">\n", origin[0], origin[1],
          origin[2], spacing, spacing, spacing);
}

static void print_active(FILE *file, const Image *image, const char *key, int components) {
  for (const ImageArray *array = image->arrays; array < image->arrays + image->array_count; array++)
    if (array->type == IMAGE_FLOAT && array->components == components) {
      fprintf(file, " %s=\"%s\"", key, array->name);
      return;
    }
}

static void print_point_data(FILE *file, const char *element, const Image *image) {
  fprintf(file, "    <%s", element);
  print_active(file, image, "Scalars", 1);
  print_active(file, image, "Vectors", 3);
  fputs(">\n", file);
}

static void print_array(FILE *file, const char *element, const ImageArray *array) {
  fprintf(file, "      <%s type=\"%s\" Name=\"%s\" NumberOfComponents=\"%d\"", element,
          array->type == IMAGE_FLOAT ? "Float32" : "UInt8", array->name, array->components);
}

/* The data is inline, since appended data does not open in ParaView with a current expat. */
static int print_piece(FILE *file, const Piece *piece, Progress progress) {
  const Image *image = piece->image;
  double all = 0, done = 0;
  for (int i = 0; i < image->array_count; i++) all += (double)point_bytes(&image->arrays[i]);
  print_head(file, "ImageData", piece);
  fputs("  <Piece", file);
  print_extent(file, "Extent", piece);
  fputs(">\n", file);
  print_point_data(file, "PointData", image);
  for (const ImageArray *array = image->arrays; array < image->arrays + image->array_count; array++) {
    const size_t bytes = point_bytes(array);
    const Layer layer = {piece, array};
    const Rows rows = {window_points(piece->window, 1) * (piece->slices.last - piece->slices.first + 1),
                       row_bytes(piece, array), (size_t)image->size[0] * bytes, pick_rows, &layer};
    print_array(file, "DataArray", array);
    fputs(" format=\"binary\">\n", file);
    const int failure =
        vtk_write_rows(file, &rows, progress_part(progress, done / all, (done + (double)bytes) / all));
    if (failure) return failure;
    done += (double)bytes;
    fputs("\n      </DataArray>\n", file);
  }
  fputs("    </PointData>\n  </Piece>\n  </ImageData>\n</VTKFile>\n", file);
  return 0;
}

static void print_index(FILE *file, const Piece *whole, const Extent *slabs, int count, const char *folder) {
  const Image *image = whole->image;
  print_head(file, "PImageData", whole);
  print_point_data(file, "PPointData", image);
  for (int i = 0; i < image->array_count; i++) {
    print_array(file, "PDataArray", &image->arrays[i]);
    fputs("/>\n", file);
  }
  fputs("    </PPointData>\n", file);
  for (int i = 0; i < count; i++) {
    fputs("    <Piece", file);
    print_extent(file, "Extent", &(Piece){image, whole->window, slabs[i], NULL});
    fprintf(file, " Source=\"" SLAB_NAME "\"/>\n", folder, i);
  }
  fputs("  </PImageData>\n</VTKFile>\n", file);
}

Status piece_write(const Piece *piece, const char *path, Progress progress, Error *err) {
  AtomicFile atomic;
  FILE *file = NULL;
  TRY(atomic_file_open(&atomic, path, &file, err));
  return vtk_close(&atomic, file, print_piece(file, piece, progress), err);
}

Status piece_write_index(const Piece *whole, const Extent *slabs, int count, const char *folder,
                         const char *path, Error *err) {
  AtomicFile atomic;
  FILE *file = NULL;
  TRY(atomic_file_open(&atomic, path, &file, err));
  print_index(file, whole, slabs, count, folder);
  return atomic_file_close(&atomic, file, STATUS_OK, err);
}
