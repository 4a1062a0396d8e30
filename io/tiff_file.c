#include "io/tiff_file.h"

#include <errno.h>

static int keep_error(TIFF *tiff, void *context, const char *module, const char *format, va_list arguments) {
  (void)tiff, (void)module;
  TiffFile *file = context;
  if (!file->problem[0]) {
    file->code = errno;
    vsnprintf(file->problem, sizeof file->problem, format, arguments);
  }
  return 1;
}

/* Warnings are about private tags, such as ImageJ's, and other things that leave the samples whole. */
static int drop_warning(TIFF *tiff, void *context, const char *module, const char *format,
                        va_list arguments) {
  (void)tiff, (void)context, (void)module, (void)format, (void)arguments;
  return 1;
}

bool tiff_file_open(TiffFile *file, const char *path, const char *mode) {
  *file = (TiffFile){0};
  TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
  if (!options) {
    *file = (TiffFile){NULL, "out of memory", ENOMEM};
    return false;
  }
  TIFFOpenOptionsSetErrorHandlerExtR(options, keep_error, file);
  TIFFOpenOptionsSetWarningHandlerExtR(options, drop_warning, NULL);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)1 << 32);
  errno = 0;
  file->tiff = TIFFOpenExt(path, mode, options);
  TIFFOpenOptionsFree(options);
  return file->tiff != NULL;
}

void tiff_file_close(TiffFile *file) {
  if (file->tiff) TIFFClose(file->tiff);
  file->tiff = NULL;
}
