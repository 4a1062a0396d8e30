/* The man page. */
#include "src/cli/case_file.h"
#include "src/commands/table.h"
#include "src/manual/manual.h"

/* \& keeps a line that starts with a point or an apostrophe from being read as a request. */
static void print_text(FILE *file, const char *text) {
  for (const char *c = text; *c; c++) {
    if ((c == text || c[-1] == '\n') && strchr(".'", *c)) fputs("\\&", file);
    if (*c == '\\') fputs("\\e", file);
    else if (*c == '-') fputs("\\-", file);
    else fputc(*c, file);
  }
}

static void print_line(FILE *file, const char *before, const char *text) {
  fputs(before, file);
  print_text(file, text);
  fputc('\n', file);
}

static void print_verbatim(FILE *file, const char *lines) {
  fputs(".IP\n.EX\n", file);
  print_text(file, lines);
  fputs(".EE\n", file);
}

static void print_command(FILE *file, const Command *command) {
  fputs(".TP\n\\fB", file);
  print_text(file, command->name);
  print_line(file, "\\fR ", command->operand);
  print_line(file, "", command->summary);
  print_verbatim(file, command->examples);
}

static void print_group(FILE *file, unsigned group) {
  print_line(file, ".SS ", GROUP_TITLES[group]);
  const char *before = "For ";
  for (const Command *const *command = COMMANDS; *command; command++) {
    if (!((*command)->groups & IN(group))) continue;
    fputs(before, file);
    print_text(file, (*command)->name);
    before = ", ";
  }
  fputs(".\n", file);
  for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
    if (option->group != group) continue;
    fputs(".TP\n\\fB\\-\\-", file);
    print_text(file, option->name);
    print_line(file, "\\fR ", option->value ? option->value : "");
    print_line(file, "", option->help);
  }
}

void manual_print_page(FILE *file) {
  fputs(".TH PERMEA 1 \"\" \"permea " PERMEA_VERSION
        "\"\n.nh\n.ad l\n"
        ".SH NAME\npermea \\- permeability and pressure drop of porous samples\n"
        ".SH SYNOPSIS\n\\fBpermea\\fR COMMAND [INPUT] [OPTION...]\n"
        ".SH DESCRIPTION\npermea solves the flow through a CT scan or an STL file by the lattice Boltzmann "
        "method, on an NVIDIA GPU or on the CPU.\n"
        "INPUT is a folder of slices, a volume (such as TIFF, DICOM, HDF5 or raw), an STL file, or "
        "generate:KIND.\n"
        "Each quantity carries its unit, as in 5um.\n"
        ".SH COMMANDS\n",
        file);
  for (const Command *const *command = COMMANDS; *command; command++) print_command(file, *command);
  fputs(".TP\n\\fBrun\\fR CASE.ini\n", file);
  print_verbatim(file, CASE_FILE_HELP);
  fputs(".SH OPTIONS\n", file);
  for (unsigned group = 0; group < GROUP_COUNT; group++) print_group(file, group);
  fputs(
      ".SH EXIT STATUS\n.IP 0\nan answer\n.IP 1\na failure of the machine\n.IP 2\nbad usage or input\n"
      ".IP 3\nno converged answer\n"
      ".SH SEE ALSO\nThe manual in share/permea/docs, beside the folder of the program.\n",
      file);
}
