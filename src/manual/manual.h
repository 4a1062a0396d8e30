/* What is generated from the tables of commands and options when permea is built. */
#pragma once

#include "src/job/job.h"

/* The caller checks the file for errors. */
void manual_print_page(FILE *file);
void manual_print_completion(FILE *file);
