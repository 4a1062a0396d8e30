/* report.html: one page that needs no other file, built from a result's JSON and a few exhibits. */
#ifndef PERMEA_PAGE_PAGE_H
#define PERMEA_PAGE_PAGE_H

#include <jansson.h>

#include "src/page/glimpse.h"
#include "src/page/history.h"

/* What the page shows and the JSON does not hold. Zero-initialise before use. */
typedef struct {
  Glimpse glimpses[3]; /* along x, y and z; or of a sweep's slowest and fastest point */
  int points[3];       /* in a sweep, the number of each one's point, from 1 */
  History history;
} Exhibits;

/* Each takes a field as glimpse_take does. A sweep's come from the slowest up, after one without values. */
Status exhibits_add_axis(Exhibits *exhibits, const Field *field, Error *err);
Status exhibits_add_point(Exhibits *exhibits, const Field *field, int number, Error *err);
void exhibits_release(Exhibits *exhibits);

typedef struct {
  const json_t *result;
  const Exhibits *exhibits;
  const SampleOptions *sample;
  const char *flags; /* the options that were given, as a shell takes them */
} Page;

/* Whether this command's result has a page. */
bool page_exists(const char *command);

/* Writes report.html into `folder`. */
Status page_write(const Page *page, const char *folder, Error *err);

#endif
