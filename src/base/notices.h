/* Remarks for the user that do not stop a run. They are printed and stored with the result. */
#ifndef PERMEA_BASE_NOTICES_H
#define PERMEA_BASE_NOTICES_H

typedef enum {
  NOTICE_INFO,    /* something was decided or repaired for the user */
  NOTICE_WARNING, /* the answer may mislead */
} NoticeLevel;

/* The words by which report.html knows the notices that it puts in its own way. */
#define SAYS_NO_PATH "no path of pores"
#define SAYS_FINER_GRID "what a finer grid would give"
#define SAYS_CPU "using the CPU"

enum { NOTICE_LIMIT = 48, NOTICE_LENGTH = 512 };

typedef struct {
  NoticeLevel level;
  char text[NOTICE_LENGTH]; /* worded like an error message */
} Notice;

/* Zero-initialise before use. Not for use from several threads at once. */
typedef struct {
  int count;
  Notice items[NOTICE_LIMIT];
} Notices;

/* A text that is already listed, or one past the limit, is dropped. */
void notices_add(Notices *notices, NoticeLevel level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
