/* What is generated from the tables of commands and options when permea is built. */
#ifndef PERMEA_MANUAL_MANUAL_H
#define PERMEA_MANUAL_MANUAL_H

#include "src/job/job.h"

/* The caller checks the file for errors. */
void manual_print_page(FILE *file);
void manual_print_completion(FILE *file);

#endif
