/* The small text files of /proc and /sys. */
#pragma once

#include <stdio.h>

/* For reading; NULL if there is no such file. */
FILE *kernel_file_open(const char *folder, const char *name);

/* The number after `key` at the start of a line of the file `name` in `folder`, or `absent`. */
double kernel_file_number(const char *folder, const char *name, const char *key, double absent);
