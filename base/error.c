#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_format(Error *err, const char *format, ...) {
  Error formatted; /* so that an argument may be the message that it replaces */
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
  va_end(arguments);
  *err = formatted;
}
