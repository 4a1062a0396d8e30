#include "src/cli/arguments.h"

#include <popt.h>
#include <stdlib.h>

#include "src/cli/case_file.h"
#include "src/commands/table.h"
#include "src/job/run.h"
#include "src/options/alternatives.h"

enum { HELP_CODE = OPTION_LIMIT + 1 };

/* One command's options in popt's form: a table of groups, whose codes are places in OPTIONS, from 1. */
typedef struct {
  struct poptOption groups[GROUP_COUNT + 2];
  struct poptOption options[OPTION_LIMIT + GROUP_COUNT];
} Tables;

static void build_tables(const Command *command, Tables *tables) {
  memset(tables, 0, sizeof *tables);
  struct poptOption *group = tables->groups, *entry = tables->options;
  *group++ = (struct poptOption){"help", 'h', POPT_ARG_NONE | POPT_ARGFLAG_DOC_HIDDEN, .val = HELP_CODE};
  for (unsigned g = 0; g < GROUP_COUNT; g++) {
    if (!(command->groups & IN(g))) continue;
    *group++ =
        (struct poptOption){.argInfo = POPT_ARG_INCLUDE_TABLE, .arg = entry, .descrip = GROUP_TITLES[g]};
    for (int i = 0; i < OPTION_COUNT; i++)
      if (OPTIONS[i].group == g)
        *entry++ = (struct poptOption){OPTIONS[i].name,
                                       '\0',
                                       OPTIONS[i].value ? POPT_ARG_STRING : POPT_ARG_NONE,
                                       NULL,
                                       i + 1,
                                       OPTIONS[i].help,
                                       OPTIONS[i].value};
    entry++; /* a zeroed entry ends the group */
  }
}

static void print_overview(FILE *help) {
  fputs(
      "permea gives the permeability and pressure drop of a porous sample, from a CT scan or an STL file.\n\n"
      "Usage: permea COMMAND [OPTION...]\n\n",
      help);
  for (const Command *const *command = COMMANDS; *command; command++)
    fprintf(help, "  %-13s %-9s %s\n", (*command)->name, (*command)->operand, (*command)->summary);
  fprintf(help, "  %-13s %-9s %s\n", "run", "CASE.ini",
          "any of these, from a file with the long options as keys");
  fputs(
      "\nINPUT is a folder of slices, a volume (such as TIFF, DICOM, HDF5 or raw), an STL file, or "
      "generate:KIND.\n"
      "'permea COMMAND --help' lists a command's options.\n\nExamples:\n"
      "  permea inspect scan.tif\n"
      "  permea permeability scan.tif --voxel-size 5.345um --pore 0 --axis x --out result\n"
      "  permea permeability lattice.stl --stl-unit mm --voxel-size 0.1mm\n"
      "  permea run cases/spheres.ini --json\n\n"
      "Exit status: 0 an answer, 1 a failure of the machine, 2 bad usage or input, 3 no converged answer.\n",
      help);
}

static void print_command_help(poptContext context, const Command *command, FILE *help) {
  char usage[64];
  snprintf(usage, sizeof usage, "%s %s [OPTION...]", command->name, command->operand);
  poptSetOtherOptionHelp(context, usage);
  fprintf(help, "permea %s: %s.\n\n", command->name, command->summary);
  poptPrintHelp(context, help, 0);
  fprintf(help, "\nExamples:\n%s", command->examples);
}

/* A flag replaces what a case file has said in another way, too. */
static void drop_alternatives(poptContext context, Settings *settings) {
  for (int code = 0; (code = poptGetNextOpt(context)) > 0 && code != HELP_CODE;)
    option_drop_alternatives(&OPTIONS[code - 1], settings);
  poptResetContext(context);
}

/* Applies the flags. Sets *wants_help, and stops, at --help. */
static Status read_flags(poptContext context, const Command *command, Settings *settings, bool *wants_help,
                         Error *err) {
  int code = 0;
  while ((code = poptGetNextOpt(context)) > 0 && code != HELP_CODE) {
    char *text = poptGetOptArg(context);
    const Option *option = &OPTIONS[code - 1];
    const Status status = option_apply(option, option->value ? text : NULL, settings, err);
    free(text);
    TRY(status);
  }
  *wants_help = code == HELP_CODE;
  if (code >= -1) return STATUS_OK;
  return error_set(err, STATUS_INPUT, "%s: %s; see 'permea %s --help'",
                   poptBadOption(context, POPT_BADOPTION_NOALIAS), poptStrerror(code), command->name);
}

/* The first operand is the command's name. A case file takes the place of the second, and has set the input.
 */
static Status read_operand(poptContext context, const Command *command, bool from_case, Settings *settings,
                           Error *err) {
  poptGetArg(context);
  const char *operand = poptGetArg(context), *extra = poptGetArg(context);
  if (extra)
    return error_set(err, STATUS_INPUT,
                     "unexpected '%s': %s takes one input. Give a folder rather than its slices, and write a "
                     "quantity with no space, as in 5um",
                     extra, command->name);
  if (operand && !from_case && snprintf(settings->input, sizeof settings->input, "%s", operand) >= PATH_MAX)
    return error_set(err, STATUS_INPUT, "the name of the input is too long");
  if (*settings->input || !command_needs_operand(command)) return STATUS_OK;
  if (from_case) return error_set(err, STATUS_INPUT, "the case names no input; add a line 'input = ...'");
  return error_set(err, STATUS_INPUT, "%s needs its %s; see 'permea %s --help'", command->name,
                   command->operand, command->name);
}

static Status read_command(int argc, const char **argv, Job *job, const Command **command, FILE *help,
                           Error *err) {
  const bool from_case = strcmp(argv[1], "run") == 0;
  bool wants_help = false;
  const Command *chosen = command_find(argv[1]);
  if (from_case && (argc < 3 || argv[2][0] == '-'))
    return error_set(err, STATUS_INPUT, "run needs a case file first; see 'permea run --help'");
  if (from_case) TRY(case_file_read(argv[2], &chosen, &job->settings, err));
  if (!chosen) return error_set(err, STATUS_INPUT, "there is no command '%s'; see 'permea --help'", argv[1]);
  Tables tables;
  build_tables(chosen, &tables);
  poptContext context = poptGetContext("permea", argc, argv, tables.groups, POPT_CONTEXT_NO_EXEC);
  if (!context) return error_memory(err, "the options");
  if (from_case) drop_alternatives(context, &job->settings);
  Status status = read_flags(context, chosen, &job->settings, &wants_help, err);
  if (wants_help) print_command_help(context, chosen, help);
  else if (status == STATUS_OK) status = read_operand(context, chosen, from_case, &job->settings, err);
  poptFreeContext(context);
  if (status != STATUS_OK || wants_help) return status;
  job_warn_of_idle_options(job, chosen);
  *command = chosen;
  return STATUS_OK;
}

static bool asks_for_help(const char *word) {
  return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

Status arguments_read(int argc, const char **argv, Job *job, const Command **command, FILE *help,
                      Error *err) {
  *command = NULL;
  if (argc < 2) return error_set(err, STATUS_INPUT, "no command was given; see 'permea --help'");
  if (strcmp(argv[1], "--version") == 0) fputs("permea " PERMEA_VERSION "\n", help);
  else if (asks_for_help(argv[1])) print_overview(help);
  else if (strcmp(argv[1], "run") == 0 && argc > 2 && asks_for_help(argv[2])) fputs(CASE_FILE_HELP, help);
  else return read_command(argc, argv, job, command, help, err);
  return STATUS_OK;
}
