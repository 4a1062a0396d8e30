/* OME-XML: the size of the first image, and where its planes lie. */
#include "io/volume/ome.h"

#include <expat.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "io/volume/tiff_dialects.h"

enum { DESCRIPTION_LIMIT = 64 << 20 };

static const char *attribute(const XML_Char **attributes, const char *name) {
  for (; *attributes; attributes += 2)
    if (strcmp(attributes[0], name) == 0) return attributes[1];
  return NULL;
}

static bool is_element(const XML_Char *name, const char *wanted) {
  const char *colon = strrchr(name, ':');
  return strcmp(colon ? colon + 1 : name, wanted) == 0;
}

/* `visit` is given the parser, whose user data is `context`. */
static enum XML_Error parse(const char *description, XML_StartElementHandler visit, void *context) {
  XML_Parser parser = XML_ParserCreate(NULL);
  if (!parser) return XML_ERROR_NO_MEMORY;
  XML_SetUserData(parser, context);
  XML_UseParserAsHandlerArg(parser);
  XML_SetStartElementHandler(parser, visit);
  description += strspn(description, " \t\r\n");
  XML_Parse(parser, description, (int)strnlen(description, DESCRIPTION_LIMIT), XML_TRUE);
  const enum XML_Error problem = XML_GetErrorCode(parser);
  XML_ParserFree(parser);
  return problem;
}

typedef struct {
  TiffMetadata metadata;
  int64_t width, height;
  double voxel_m[3];
} Image;

/* Stops at the first image, since each file of a folder may list all the others below it. */
static void visit_pixels(void *parser, const XML_Char *name, const XML_Char **attributes) {
  Image *image = XML_GetUserData((XML_Parser)parser);
  if (!is_element(name, "Pixels")) return;
  XML_StopParser(parser, XML_FALSE);
  image->metadata.dialect = DIALECT_OME;
  image->width = metadata_count(attribute(attributes, "SizeX"), image->width);
  image->height = metadata_count(attribute(attributes, "SizeY"), image->height);
  image->metadata.channels = metadata_count(attribute(attributes, "SizeC"), 1);
  image->metadata.slices = metadata_count(attribute(attributes, "SizeZ"), 1);
  image->metadata.frames = metadata_count(attribute(attributes, "SizeT"), 1);
  for (int axis = 0; axis < 3; axis++) {
    char key[24];
    snprintf(key, sizeof key, "PhysicalSize%c", "XYZ"[axis]);
    const char *size = attribute(attributes, key);
    snprintf(key, sizeof key, "PhysicalSize%cUnit", "XYZ"[axis]);
    const char *unit = attribute(attributes, key);
    if (size) image->voxel_m[axis] = metadata_length(metadata_number(size), unit ? unit : "um");
  }
}

Status ome_read(TIFF *tiff, const char *description, int samples, TiffMetadata *metadata, VolumeInfo *info,
                Error *err) {
  uint32_t width = 0, height = 0;
  TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
  Image image = {.width = width, .height = height};
  const enum XML_Error problem = parse(description, visit_pixels, &image);
  if (problem == XML_ERROR_NO_MEMORY) return error_memory(err, "the OME metadata");
  if (image.metadata.dialect != DIALECT_OME) {
    snprintf(info->voxel_remark, sizeof info->voxel_remark, "its OME metadata describes no image (%s)",
             problem ? XML_ErrorString(problem) : "no Pixels element");
    return STATUS_OK;
  }
  *metadata = image.metadata;
  metadata->channels = (metadata->channels + samples - 1) / samples;
  metadata->pages = metadata->channels * metadata->slices * metadata->frames;
  if (image.width == width && image.height == height)
    memcpy(info->voxel_m, image.voxel_m, sizeof image.voxel_m);
  else
    snprintf(info->voxel_remark, sizeof info->voxel_remark,
             "its OME metadata is that of an image of another size, %" PRId64 " x %" PRId64, image.width,
             image.height);
  return STATUS_OK;
}

static void count_image(void *parser, const XML_Char *name, const XML_Char **attributes) {
  (void)attributes;
  *(int64_t *)XML_GetUserData((XML_Parser)parser) += is_element(name, "Pixels");
}

int64_t ome_count_images(TIFF *tiff) {
  const char *description = NULL;
  int64_t images = 0;
  if (TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &description)) parse(description, count_image, &images);
  return images;
}

/* A page of a stack, or a file of a folder. */
typedef struct {
  TiffPlace place;
  char *file;
  int64_t index, plane; /* its position in the volume, and that by the metadata or -1 */
} Slice;

typedef struct {
  Slice *slices; /* by directory or by name */
  int64_t count, placed;
  bool folder, clash;
  int images;
  int64_t plane; /* the first of the latest TiffData */
} Order;

static const char *file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static int by_name(const void *a, const void *b) {
  return strcmp(file_name(((const Slice *)a)->file), file_name(((const Slice *)b)->file));
}

static int by_directory(const void *a, const void *b) {
  const int64_t left = ((const Slice *)a)->place.number, right = ((const Slice *)b)->place.number;
  return (left > right) - (left < right);
}

static int by_plane(const void *a, const void *b) {
  const int64_t left = ((const Slice *)a)->plane, right = ((const Slice *)b)->plane;
  return (left > right) - (left < right);
}

/* Returns whether there is such a slice. */
static bool place(Order *order, Slice key, int64_t plane) {
  Slice *slice =
      bsearch(&key, order->slices, (size_t)order->count, sizeof key, order->folder ? by_name : by_directory);
  if (!slice) return false;
  order->clash |= slice->plane >= 0;
  order->placed++;
  slice->plane = plane;
  return true;
}

static void visit_planes(void *parser, const XML_Char *name, const XML_Char **attributes) {
  Order *order = XML_GetUserData((XML_Parser)parser);
  order->images += is_element(name, "Pixels");
  if (order->images != 1) return;
  const char *file = attribute(attributes, "FileName");
  if (order->folder && file && is_element(name, "UUID"))
    place(order, (Slice){.file = (char *)file}, order->plane);
  if (!is_element(name, "TiffData")) return;
  order->plane = metadata_count(attribute(attributes, "FirstZ"), 0) +
                 metadata_count(attribute(attributes, "FirstT"), 0) +
                 metadata_count(attribute(attributes, "FirstC"), 0);
  const char *first = attribute(attributes, "IFD"), *planes = attribute(attributes, "PlaneCount");
  const int64_t directory = metadata_count(first, order->slices->place.number * !first);
  /* NumPlanes is the name in schemas before 2010. */
  const int64_t count =
      metadata_count(planes ? planes : attribute(attributes, "NumPlanes"), first ? 1 : order->count);
  for (int64_t i = 0; !order->folder && !order->clash && i < count && i < order->count; i++)
    order->clash |= !place(order, (Slice){.place.number = directory + i}, order->plane + i);
}

static Status sort_slices(Order *order, const char *description, Volume *volume, Messages *messages,
                          Error *err) {
  Slice *slices = order->slices;
  const size_t count = (size_t)order->count;
  if (order->folder) qsort(slices, count, sizeof *slices, by_name);
  if (parse(description, visit_planes, order) == XML_ERROR_NO_MEMORY)
    return error_memory(err, "the OME metadata");
  if (order->placed == 0 && !order->clash) return STATUS_OK;
  qsort(slices, count, sizeof *slices, by_plane);
  bool whole = !order->clash && order->placed == order->count, moved = false;
  for (int64_t z = 0; z < order->count; z++) whole &= slices[z].plane == slices->plane + z;
  if (!whole)
    return error_set(
        err, STATUS_INPUT,
        "the OME metadata of %s (its TiffData) does not put the %" PRId64
        " %s in one run of slices, each once; open it in Fiji, check the order, and save it as TIFF",
        volume->files[0], order->count, order->folder ? "files" : "pages");
  for (int64_t z = 0; z < order->count; z++) {
    moved |= slices[z].index != z;
    if (volume->directories) volume->directories[z] = slices[z].place;
    else volume->files[z] = slices[z].file;
  }
  if (moved) messages_add(messages, MESSAGE_OME_ORDER, order->folder ? "files' names" : "pages");
  return STATUS_OK;
}

Status ome_sort(TIFF *tiff, Volume *volume, Messages *messages, Error *err) {
  const char *description = NULL;
  if (!TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &description))
    return error_memory(err, "the OME metadata");
  Order order = {.count = volume->info.size[2], .folder = !volume->directories};
  order.slices = calloc((size_t)order.count, sizeof *order.slices);
  if (!order.slices) return error_memory(err, "the order of the slices");
  for (int64_t z = 0; z < order.count; z++) {
    order.slices[z] = (Slice){.file = volume->files[order.folder ? z : 0], .index = z, .plane = -1};
    if (!order.folder) order.slices[z].place = volume->directories[z];
  }
  const Status status = sort_slices(&order, description, volume, messages, err);
  free(order.slices);
  return status;
}
