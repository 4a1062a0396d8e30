/* What a heading of a rig's table says of its column. */
#pragma once

#include <stdbool.h>

typedef enum { ROLE_VELOCITY, ROLE_FLOW_RATE, ROLE_GRADIENT, ROLE_DROP, ROLE_NONE } Role;

typedef struct {
  char text[512];
  Role role;     /* by its unit */
  double factor; /* to SI */
  bool is_only_unit;
} Heading;

/* `above` is empty, or the name that stands over a cell in a row of units. */
Heading heading_read(const char *cell, const char *above);

/* The role of a unit, or of a multiple of one such as 133.3Pa. */
Role role_of_quantity(const char *text, double *factor);

/* Whether `name` is the heading or its first words, in any case. */
bool heading_starts_with(const Heading *heading, const char *name);

bool heading_names_error(const Heading *heading);
bool heading_names_drop(const Heading *heading);
bool heading_names_superficial(const Heading *heading);
/* A pressure at one place, or a velocity that is not the superficial one. */
bool heading_names_other(const Heading *heading);
/* As in "dp x 10^-3", which some mean to multiply by and others to divide by. */
bool heading_has_factor(const Heading *heading);

/* Whether it ends in brackets, and whether those hold a unit of any quantity. */
bool heading_has_brackets(const Heading *heading);
bool heading_has_known_unit(const Heading *heading);
