/* The one table of options, which feeds the flags, the help, case files, batch lists, the library and the man
 * page. */
#ifndef PERMEA_OPTIONS_OPTIONS_H
#define PERMEA_OPTIONS_OPTIONS_H

#include "base/units.h"
#include "src/options/settings.h"

/* Options come in groups; a command takes a set of groups, and the help has a heading for each. */
typedef enum {
  GROUP_SCALE,
  GROUP_SAMPLE,
  GROUP_SCAN,
  GROUP_MESH,
  GROUP_GENERATE,
  GROUP_MESH_OUTPUT,
  GROUP_BOX,
  GROUP_FLUID,
  GROUP_CREEPING,
  GROUP_ACCURACY,
  GROUP_STUDIES,
  GROUP_PORES,
  GROUP_POINTS,
  GROUP_DUCT,
  GROUP_INERTIAL,
  GROUP_RIG,
  GROUP_TRANSIENT,
  GROUP_BENCH,
  GROUP_BACKEND,
  GROUP_FOLDER,
  GROUP_FRAMES,
  GROUP_PARAVIEW,
  GROUP_CHECKPOINT,
  GROUP_FILE,
  GROUP_GENERAL,
  GROUP_COUNT
} Group;

#define IN(group) (1U << (group))
extern const char *const GROUP_TITLES[GROUP_COUNT];

typedef struct Option Option;

/* Reads `text` into `target`, the option's member of the settings. The message need not name the option. */
typedef Status (*Parser)(const Option *option, const char *text, void *target, Error *err);

struct Option {
  Group group;
  const char *name;
  const char *value; /* as the help shows it; for a choice, the words, between bars; NULL for a switch */
  Parser parse;
  size_t offset; /* in Settings */
  const char *help;
  Dimension dimension; /* of its numbers, whichever the parser */
  double low, high;    /* the range of a number; where both are 0, it must be above 0 */
  const int *codes;    /* of a choice's words, unless they count from 0 */
};

extern const Option OPTIONS[];
extern const int OPTION_COUNT;

Settings settings_defaults(void);

/* The option of this name in one of these groups, or NULL. */
const Option *option_find(const char *name, unsigned groups);

/* An option's name from a key or heading in any case, with hyphens, underscores or spaces. */
typedef struct {
  char text[64];
} OptionKey;
OptionKey option_key(const char *typed);

/* Whether the option does anything to this kind of input. */
bool option_suits(const Option *option, Source source);
void option_warn_if_unsuited(const Option *option, Source source, Messages *messages);

/* Also stamps the option in the settings. */
Status option_apply(const Option *option, const char *text, Settings *settings, Error *err);

#endif
