#include "io/volume/hdf5_dataset.h"

#include <errno.h>
#include <glib.h>
#include <hdf5.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/machine.h"

/* libhdf5 need not be built for threads. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

/* Where x, y and z lie among a dataset's axes. Any others, such as one time or one channel, have length 1. */
typedef struct {
  int rank, count, place[3];
  hsize_t sides[H5S_MAX_RANK];
} Axes;

typedef struct Dataset {
  hid_t file, access, data, type;
  Axes axes;
} Dataset;

/* The volumes of a file. */
typedef struct {
  int count;
  char first[1024], list[600];
} Search;

static Status damaged(const char *path, Error *err) {
  if (errno == ENOMEM || errno == EIO) return read_error(path, errno, err);
  return error_set(err, STATUS_INPUT,
                   "%s is truncated or damaged, or is still being written; copy or export it again", path);
}

static Axes axes_of(hid_t data) {
  const hid_t space = H5Dget_space(data);
  Axes axes = {.count = 0};
  axes.rank = H5Sget_simple_extent_dims(space, axes.sides, NULL);
  H5Sclose(space);
  for (int i = 0, spare = axes.rank - 3; i < axes.rank; i++) {
    if (axes.sides[i] == 1 && spare-- > 0) continue;
    memmove(axes.place + 1, axes.place, 2 * sizeof *axes.place);
    axes.place[0] = i;
    axes.count++;
  }
  return axes;
}

/* Ask this first: even the shape of a virtual dataset may come from other files. */
static bool lies_elsewhere(hid_t data) {
  const hid_t creation = H5Dget_create_plist(data);
  const bool elsewhere = H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) > 0;
  H5Pclose(creation);
  return elsewhere;
}

static herr_t note_volume(hid_t root, const char *name, const H5L_info_t *link, void *context) {
  Search *search = context;
  if (link->type != H5L_TYPE_HARD) return 0;
  const hid_t object = H5Oopen(root, name, H5P_DEFAULT);
  if (object < 0) return -1;
  if (H5Iget_type(object) == H5I_DATASET && (lies_elsewhere(object) || axes_of(object).count == 3)) {
    if (search->count++ == 0) g_strlcpy(search->first, name, sizeof search->first);
    else g_strlcat(search->list, ", ", sizeof search->list);
    if (g_strlcat(search->list, name, sizeof search->list) >= sizeof search->list)
      memcpy(search->list + sizeof search->list - 4, "...", 4);
  }
  return H5Oclose(object);
}

/* NOLINTBEGIN(readability-non-const-parameter): the signature is libhdf5's. */
static herr_t refuse_link(const char *file, const char *group, const char *target_file, const char *target,
                          unsigned *flags, hid_t access, void *context) {
  (void)file, (void)group, (void)target_file, (void)target, (void)flags, (void)access, (void)context;
  return -1;
}
/* NOLINTEND(readability-non-const-parameter) */

/* Leaves the dataset's name in search->first. */
static Status choose(Dataset *dataset, const char *path, const char *name, Search *search, Error *err) {
  if (*name) dataset->data = H5Dopen2(dataset->file, name, dataset->access);
  if (dataset->data >= 0) {
    g_strlcpy(search->first, name, sizeof search->first);
    return STATUS_OK;
  }
  if (H5Lvisit(dataset->file, H5_INDEX_NAME, H5_ITER_INC, note_volume, search) < 0) return damaged(path, err);
  if (*name)
    return error_set(err, STATUS_INPUT, "%s has no dataset '%s' of its own; its volumes are: %s", path, name,
                     search->count ? search->list : "none");
  if (search->count == 0)
    return error_set(err, STATUS_INPUT,
                     "%s has no dataset of its own with three axes; give the file that holds the volume, or "
                     "name a single slice with --dataset",
                     path);
  if (search->count > 1)
    return error_set(err, STATUS_INPUT, "%s holds %d volumes; choose one with --dataset: %s", path,
                     search->count, search->list);
  dataset->data = H5Dopen2(dataset->file, search->first, dataset->access);
  return dataset->data < 0 ? damaged(path, err) : STATUS_OK;
}

/* h5py stores booleans as an enumeration. */
static bool read_type(Dataset *dataset, VolumeInfo *info) {
  const hid_t stored = H5Dget_type(dataset->data);
  const bool named = H5Tget_class(stored) == H5T_ENUM;
  const hid_t number = named ? H5Tget_super(stored) : H5Tcopy(stored);
  const H5T_class_t kind = H5Tget_class(number);
  const size_t bytes = H5Tget_size(number);
  const bool is_float = kind == H5T_FLOAT, half = is_float && bytes == 2;
  snprintf(info->stored, sizeof info->stored, "%s%d",
           is_float                           ? "float"
           : H5Tget_sign(number) == H5T_SGN_2 ? "int"
                                              : "uint",
           (int)(8 * bytes));
  for (ScalarType type = SCALAR_UINT8; (is_float || kind == H5T_INTEGER) && type <= SCALAR_FLOAT64; type++)
    if (!strcmp(SCALAR_NAMES[type], half ? "float32" : info->stored)) info->type = type;
  if (info->type)
    dataset->type = half ? H5Tcopy(H5T_NATIVE_FLOAT) : H5Tget_native_type(stored, H5T_DIR_ASCEND);
  H5Tclose(number);
  H5Tclose(stored);
  return info->type && H5Tget_size(dataset->type) == scalar_bytes(info->type);
}

static Status check_filters(hid_t creation, const char *path, Error *err) {
  for (int i = 0; i < H5Pget_nfilters(creation); i++) {
    char name[64] = "";
    const H5Z_filter_t filter =
        H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL, sizeof name - 1, name, NULL);
    if (H5Zfilter_avail(filter) <= 0)
      return error_set(err, STATUS_INPUT,
                       "%s is compressed with HDF5 filter %d (%s), which is not installed; save it with "
                       "gzip, or set HDF5_PLUGIN_PATH",
                       path, filter, name);
  }
  return STATUS_OK;
}

/* Each slice cuts a whole layer of chunks, and the threads may be in two layers. Uncached, a chunk would be
 * decoded again for each of its slices. */
static bool cache_chunks(Dataset *dataset, hid_t creation, const char *name, ScalarType type) {
  hsize_t chunk[H5S_MAX_RANK];
  const Axes *axes = &dataset->axes;
  if (H5Pget_layout(creation) != H5D_CHUNKED) return true;
  if (H5Pget_chunk(creation, H5S_MAX_RANK, chunk) != axes->rank) return false;
  double chunks = 2, chunk_bytes = (double)scalar_bytes(type);
  for (int i = 0; i < axes->rank; i++) chunk_bytes *= (double)chunk[i];
  for (int axis = 0; axis < 2; axis++)
    chunks *= ceil((double)axes->sides[axes->place[axis]] / (double)chunk[axes->place[axis]]);
  H5Dclose(dataset->data);
  const bool set = H5Pset_chunk_cache(dataset->access, (size_t)fmin(10 * chunks, 1e6) | 1,
                                      (size_t)fmin(chunks * chunk_bytes, machine_free_bytes() / 4), 1) >= 0;
  dataset->data = H5Dopen2(dataset->file, name, dataset->access);
  return set && dataset->data >= 0;
}

/* As Fiji and ilastik write it: z first. */
static void read_spacing(const Dataset *dataset, VolumeInfo *info) {
  const hid_t attribute = H5Aopen(dataset->data, "element_size_um", H5P_DEFAULT),
              space = H5Aget_space(attribute);
  const hssize_t count = H5Sget_simple_extent_npoints(space);
  double um[3] = {0};
  if (count >= dataset->axes.count && count <= 3 &&
      H5Aread(attribute, H5T_NATIVE_DOUBLE, um + 3 - count) >= 0)
    volume_set_scale(info, (double[]){um[2], um[1], um[0]}, 1e-6, "element_size_um attribute");
  H5Sclose(space);
  H5Aclose(attribute);
}

static Status describe(Volume *volume, const char *path, const char *name, Error *err) {
  Dataset *dataset = volume->dataset;
  VolumeInfo *info = &volume->info;
  if (lies_elsewhere(dataset->data))
    return error_set(
        err, STATUS_INPUT,
        "%s keeps the values of '%s' in other files, which are not read; save the volume in one file", path,
        name);
  const Axes *axes = &dataset->axes;
  dataset->axes = axes_of(dataset->data);
  if (axes->count != 2 && axes->count != 3)
    return error_set(err, STATUS_INPUT, "'%s' in %s has %d axes; save one channel at one time, as z, y, x",
                     name, path, axes->count);
  for (int axis = 0; axis < 3; axis++)
    info->size[axis] = axis < axes->count ? (int64_t)(axes->sides[axes->place[axis]] & INT64_MAX) : 1;
  TRY(volume_check_size(volume, "the dataset", err));
  if (!read_type(dataset, info))
    return error_set(err, STATUS_INPUT,
                     "'%s' in %s holds neither integers nor floats of up to 64 bits; save it as one of them",
                     name, path);
  if (H5Dget_storage_size(dataset->data) == 0)
    return error_set(err, STATUS_INPUT, "'%s' in %s was never written, or is damaged; export it again", name,
                     path);
  const hid_t creation = H5Dget_create_plist(dataset->data);
  Status status = check_filters(creation, path, err);
  if (status == STATUS_OK && !cache_chunks(dataset, creation, name, info->type)) status = damaged(path, err);
  H5Pclose(creation);
  read_spacing(dataset, info);
  const bool fits = strlen(name) <= 80 && g_utf8_validate(name, -1, NULL);
  snprintf(info->format, sizeof info->format, "HDF5%s%.80s", fits ? ", dataset " : "", fits ? name : "");
  return status;
}

/* Locks are off, since many cluster file systems have none. But a file that this process has open already, as
 * through h5py, opens only with them on. */
static Status open_dataset(Volume *volume, const char *path, const char *name, Error *err) {
  Dataset *dataset = volume->dataset;
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  if (H5Pset_file_locking(access, false, true) >= 0) dataset->file = H5Fopen(path, H5F_ACC_RDONLY, access);
  H5Pclose(access);
  if (dataset->file < 0) dataset->file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
  dataset->access = H5Pcreate(H5P_DATASET_ACCESS);
  if (dataset->file < 0 || H5Pset_elink_cb(dataset->access, refuse_link, NULL) < 0) return damaged(path, err);
  Search search = {.count = 0};
  TRY(choose(dataset, path, name, &search, err));
  return describe(volume, path, search.first, err);
}

/* A library that is built for threads prints each thread's errors until that thread tells it not to. */
static void take_turn(void) {
  pthread_mutex_lock(&turn);
  H5dont_atexit(); /* as the checkpoints need, and only the first call of the library can ask it */
  H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
  errno = 0;
}

Status hdf5_open(Volume *volume, const char *path, const char *name, Error *err) {
  TRY(volume_add_file(volume, path, err));
  if (!(volume->dataset = malloc(sizeof *volume->dataset))) return error_memory(err, "the volume");
  *volume->dataset = (Dataset){H5I_INVALID_HID, H5I_INVALID_HID, H5I_INVALID_HID, .type = H5I_INVALID_HID};
  volume->reader = READ_HDF5;
  take_turn();
  const Status status = open_dataset(volume, path, name, err);
  pthread_mutex_unlock(&turn);
  return status;
}

Status hdf5_read(const Volume *volume, const Box *box, int64_t z, void *samples, Error *err) {
  const Dataset *dataset = volume->dataset;
  const Axes *axes = &dataset->axes;
  hsize_t start[H5S_MAX_RANK] = {0}, count[H5S_MAX_RANK];
  for (int i = 0; i < axes->rank; i++) count[i] = 1;
  for (int axis = 0; axis < axes->count; axis++) {
    start[axes->place[axis]] = (hsize_t)(axis < 2 ? box->begin[axis] : z);
    count[axes->place[axis]] = (hsize_t)(axis < 2 ? box->end[axis] - box->begin[axis] : 1);
  }
  take_turn();
  const hid_t memory = H5Screate_simple(axes->rank, count, NULL), slab = H5Dget_space(dataset->data);
  const bool read = H5Sselect_hyperslab(slab, H5S_SELECT_SET, start, NULL, count, NULL) >= 0 &&
                    H5Dread(dataset->data, dataset->type, memory, slab, H5P_DEFAULT, samples) >= 0;
  const Status status = read ? STATUS_OK : damaged(volume->files[0], err);
  H5Sclose(slab);
  H5Sclose(memory);
  pthread_mutex_unlock(&turn);
  return status;
}

void hdf5_close(Dataset *dataset) {
  if (!dataset) return;
  take_turn();
  H5Tclose(dataset->type);
  H5Dclose(dataset->data);
  H5Pclose(dataset->access);
  H5Fclose(dataset->file);
  pthread_mutex_unlock(&turn);
  free(dataset);
}
