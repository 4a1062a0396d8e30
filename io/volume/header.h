/* The text headers of MetaImage, NRRD and scanners: lines of a key, a separator and a value. */
#pragma once

#include "io/volume/source.h"

enum { HEADER_BYTE_LIMIT = 4 << 20, HEADER_FIELD_LIMIT = 1024 };

typedef struct {
  const char *path;
  Messages *messages;
  bool bare_cr; /* the first line ends in CR alone, so an LF after the last is a sample */
  char *text;   /* the start of the file, cut into lines as they are taken */
  int64_t length, position;
  int line, field_count;
  struct {
    const char *key, *value;
  } fields[HEADER_FIELD_LIMIT];
} Header;

/* A format's name for a sample type; a list of them ends with a NULL name. */
typedef struct {
  const char *name;
  ScalarType type;
} TypeName;

/* Loads the start of `path`. The caller frees header->text, after a failure too. */
Status header_load(Header *header, const char *path, Error *err);

/* Loads it, and has `parse` fill in the volume from it. */
Status header_open(Volume *volume, const char *path, Status (*parse)(Header *, Volume *, Error *),
                   Messages *messages, Error *err);

/* The next line without the spaces around it, or NULL at the end of the file. */
Status header_next_line(Header *header, char **line, Error *err);

/* Keeps a line as a field. A key that comes twice must have the same value. */
Status header_add(Header *header, char *line, char separator, Error *err);

/* Keys match whatever their case and spaces. */
bool header_same_key(const char *a, const char *b);

/* The value of a key, or `absent`. */
const char *header_get(const Header *header, const char *key, const char *absent);

/* The error for a field that is missing or wrong; `expected` completes "it should be ...". */
Status header_refuse(const Header *header, const char *key, const char *expected, Error *err);

/* Reads up to `capacity` numbers between spaces. Returns their count, or -1 if the text holds anything else.
 */
int header_numbers(const char *text, int capacity, double *numbers);

/* A whole number of at least `low`. A missing key leaves *value alone. */
Status header_integer(const Header *header, const char *key, int64_t low, int64_t *value, Error *err);

Status header_type(const Header *header, const char *key, const TypeName *names, ScalarType *type,
                   Error *err);

/* Reads the size from the number of axes and the list of their lengths. Two axes give one slice. */
Status header_size(const Header *header, const char *count_key, const char *sizes_key, int64_t size[3],
                   Error *err);

/* Whether a data file's name says that the remaining lines list the files. */
bool header_is_list(const char *name);

/* Adds the data file, or the listed files, that `key` names; they lie relative to the header. */
Status header_add_files(Header *header, const char *key, Volume *volume, Error *err);

/* Makes the rest of the header's own file the data. */
Status header_attach(const Header *header, Volume *volume, Error *err);

/* Refuses the directions of the grid's axes, which `key` gives, unless they are at right angles. */
Status header_check_angles(const Header *header, const char *key, const double directions[9], Error *err);
