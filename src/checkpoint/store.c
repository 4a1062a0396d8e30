/* HDF5 checksums its own metadata from the format of release 1.10 on. The data has a CRC-32 in an attribute,
 * since the library's Fletcher filter passes a chunk that has been wiped to zeros. */
#include "src/checkpoint/store.h"

#include <errno.h>
#include <fcntl.h>
#include <hdf5.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#define FORMAT_NAME "permea_checkpoint"
#define CHECKSUM_NAME "crc32"

struct Store {
  bool writing;
  int descriptor; /* our own, for fsync and for plain reasons why a file does not open */
  hid_t file, links, array;
  char name[256]; /* of the array */
  ItemType type;
  int64_t length, moved;
  uint32_t checksum;
};

static hid_t file_type(ItemType type) {
  return (hid_t[]){H5T_STD_U8LE, H5T_STD_U16LE, H5T_IEEE_F32LE, H5T_IEEE_F64LE}[type];
}

/* Items pass through unchanged, and so does their checksum. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "checkpoints are little-endian");

static Status failure(const Store *store, Error *err) {
  if (store->writing) return error_set(err, STATUS_MACHINE, "%s", strerror(errno ? errno : EIO));
  return error_set(err, STATUS_INPUT, "it is damaged: %s cannot be read",
                   *store->name ? store->name : "its index");
}

static bool move_attribute(const Store *store, hid_t owner, const char *name, uint32_t *value) {
  const hid_t scalar = H5Screate(H5S_SCALAR),
              attribute = store->writing
                              ? H5Acreate2(owner, name, H5T_STD_U32LE, scalar, H5P_DEFAULT, H5P_DEFAULT)
                              : H5Aopen(owner, name, H5P_DEFAULT),
              space = H5Aget_space(attribute);
  const bool moved = H5Sget_simple_extent_npoints(space) == 1 &&
                     (store->writing ? H5Awrite(attribute, H5T_NATIVE_UINT32, value)
                                     : H5Aread(attribute, H5T_NATIVE_UINT32, value)) >= 0;
  H5Sclose(space);
  H5Sclose(scalar);
  return H5Aclose(attribute) >= 0 && moved;
}

/* Negative on failure. Locks are off: many cluster file systems have none, and the folder has its own. With
 * no sieve buffer, a full disk fails the write that meets it. */
static hid_t open_file(const char *path, bool writing, H5E_auto2_t on_error, void *context) {
  H5dont_atexit(); /* the clean-up would trip over a file that a full disk kept from closing */
  H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  const bool ready = H5Pset_file_locking(access, false, true) >= 0 && H5Pset_sieve_buf_size(access, 0) >= 0 &&
                     H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110) >= 0;
  hid_t file = H5I_INVALID_HID;
  H5Eset_auto2(H5E_DEFAULT, on_error, context);
  if (ready)
    file =
        writing ? H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access) : H5Fopen(path, H5F_ACC_RDONLY, access);
  H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
  H5Pclose(access);
  return file;
}

static Status begin(const char *path, bool writing, Store **out, Error *err) {
  Store *store = *out = malloc(sizeof *store);
  if (!store) return error_memory(err, "the checkpoint");
  *store = (Store){writing, open(path, (writing ? O_WRONLY : O_RDONLY) | O_CLOEXEC | O_NONBLOCK),
                   .file = H5I_INVALID_HID, .links = H5I_INVALID_HID, .array = H5I_INVALID_HID};
  if (store->descriptor >= 0) return STATUS_OK;
  return error_set(err, writing ? STATUS_MACHINE : STATUS_INPUT, "%s", strerror(errno));
}

Status store_create(const char *path, Store **out, Error *err) {
  TRY(begin(path, true, out, err));
  Store *store = *out;
  store->file = open_file(path, true, NULL, NULL);
  if (store->file < 0) return failure(store, err);
  store->links = H5Pcreate(H5P_LINK_CREATE);
  return H5Pset_create_intermediate_group(store->links, 1) >= 0 &&
                 move_attribute(store, store->file, FORMAT_NAME, &(uint32_t){STORE_FORMAT})
             ? STATUS_OK
             : failure(store, err);
}

static herr_t note_cause(unsigned depth, const H5E_error2_t *error, void *reason) {
  (void)depth;
  if (error->min_num == H5E_TRUNCATED) *(const char **)reason = "it is cut short";
  if (error->min_num == H5E_NOTHDF5) *(const char **)reason = "it is no HDF5 file, or its start is damaged";
  return 0;
}

static herr_t find_cause(hid_t stack, void *reason) {
  return H5Ewalk2(stack, H5E_WALK_DOWNWARD, note_cause, reason);
}

Status store_open(const char *path, Store **out, Error *err) {
  TRY(begin(path, false, out, err));
  Store *store = *out;
  const char *reason = "it is damaged: its header cannot be read";
  store->file = open_file(path, false, find_cause, &reason);
  if (store->file < 0) return error_set(err, STATUS_INPUT, "%s", reason);
  if (H5Aexists(store->file, FORMAT_NAME) == 0)
    return error_set(err, STATUS_INPUT, "it is an HDF5 file, but no checkpoint of permea");
  uint32_t format = 0;
  if (!move_attribute(store, store->file, FORMAT_NAME, &format)) return failure(store, err);
  if (format >= 1 && format <= STORE_FORMAT) return STATUS_OK;
  return error_set(err, STATUS_INPUT,
                   "it has format %u, from a newer permea; this one reads formats up to %d", format,
                   STORE_FORMAT);
}

static bool close_array(Store *store) {
  const bool closed = store->array < 0 || H5Dclose(store->array) >= 0;
  store->array = H5I_INVALID_HID;
  *store->name = '\0';
  return closed;
}

Status store_close(Store *store, Status status, Error *err) {
  if (!store) return status;
  bool closed = close_array(store);
  if (store->links >= 0) H5Pclose(store->links);
  if (store->file >= 0 && H5Fclose(store->file) < 0) closed = false;
  if (status == STATUS_OK && store->writing && (!closed || fsync(store->descriptor) != 0))
    status = failure(store, err);
  if (store->descriptor >= 0) close(store->descriptor);
  free(store);
  return status;
}

static bool create_array(Store *store, const char *name) {
  const hid_t space = H5Screate_simple(1, &(hsize_t){(hsize_t)store->length}, NULL);
  store->array =
      H5Dcreate2(store->file, name, file_type(store->type), space, store->links, H5P_DEFAULT, H5P_DEFAULT);
  H5Sclose(space);
  return store->array >= 0;
}

/* Finds its type and length. */
static bool open_array(Store *store, const char *name) {
  store->array = H5Dopen2(store->file, name, H5P_DEFAULT);
  const hid_t type = H5Dget_type(store->array), space = H5Dget_space(store->array);
  store->type = ITEM_BYTE;
  while (store->type < ITEM_DOUBLE && H5Tequal(type, file_type(store->type)) <= 0) store->type++;
  store->length = H5Sget_simple_extent_npoints(space);
  const bool known = H5Tequal(type, file_type(store->type)) > 0 && H5Sget_simple_extent_ndims(space) == 1;
  H5Tclose(type);
  H5Sclose(space);
  return known;
}

static Status turn_to(Store *store, const char *name, Error *err) {
  errno = 0;
  if (!close_array(store)) return failure(store, err);
  snprintf(store->name, sizeof store->name, "%s", name);
  store->moved = 0;
  store->checksum = 0;
  return (store->writing ? create_array : open_array)(store, name) ? STATUS_OK : failure(store, err);
}

Status store_select(Store *store, const char *name, ItemType type, int64_t *length, Error *err) {
  store->type = type;
  store->length = *length;
  TRY(turn_to(store, name, err));
  if (*length < 0) *length = store->length;
  if (store->type == type && store->length == *length) return STATUS_OK;
  return error_set(err, STATUS_INPUT, "%s does not fit this sample", name);
}

static bool move_slab(const Store *store, void *items, hsize_t first, hsize_t count) {
  const hid_t type = file_type(store->type), memory = H5Screate_simple(1, &count, NULL),
              slab = H5Dget_space(store->array);
  const bool moved = H5Sselect_hyperslab(slab, H5S_SELECT_SET, &first, NULL, &count, NULL) >= 0 &&
                     (store->writing ? H5Dwrite(store->array, type, memory, slab, H5P_DEFAULT, items)
                                     : H5Dread(store->array, type, memory, slab, H5P_DEFAULT, items)) >= 0;
  H5Sclose(slab);
  H5Sclose(memory);
  return moved;
}

Status store_move(Store *store, void *items, int64_t count, Error *err) {
  if (count > 0) {
    if (!move_slab(store, items, (hsize_t)store->moved, (hsize_t)count)) return failure(store, err);
    store->checksum = (uint32_t)crc32_z(store->checksum, items, (size_t)count * item_bytes(store->type));
  }
  store->moved += count;
  if (store->moved < store->length) return STATUS_OK;
  uint32_t stored = store->checksum;
  if (!move_attribute(store, store->array, CHECKSUM_NAME, &stored)) return failure(store, err);
  if (stored == store->checksum) return STATUS_OK;
  return error_set(err, STATUS_INPUT, "it is damaged: the checksum of %s is wrong", store->name);
}

typedef struct {
  Store *store;
  void *chunk;
  Status status;
  Error *err;
} Verification;

static Status verify_array(Store *store, const char *name, void *chunk, Error *err) {
  TRY(turn_to(store, name, err));
  const int64_t most = STORE_CHUNK_BYTES / (int64_t)item_bytes(store->type);
  do {
    const int64_t left = store->length - store->moved;
    TRY(store_move(store, chunk, left < most ? left : most, err));
  } while (store->moved < store->length);
  close_array(store);
  return STATUS_OK;
}

static herr_t verify_link(hid_t root, const char *name, const H5L_info_t *link, void *context) {
  Verification *v = context;
  const hid_t object = link->type == H5L_TYPE_HARD ? H5Oopen(root, name, H5P_DEFAULT) : H5I_INVALID_HID;
  if (object < 0) return -1;
  const bool is_array = H5Iget_type(object) == H5I_DATASET;
  H5Oclose(object);
  if (is_array) v->status = verify_array(v->store, name, v->chunk, v->err);
  return v->status != STATUS_OK;
}

Status store_verify(Store *store, Error *err) {
  Verification v = {store, malloc(STORE_CHUNK_BYTES), STATUS_OK, err};
  if (!v.chunk) return error_memory(err, "the checkpoint");
  close_array(store);
  if (H5Lvisit(store->file, H5_INDEX_NAME, H5_ITER_NATIVE, verify_link, &v) < 0)
    v.status = failure(store, err);
  free(v.chunk);
  return v.status;
}
