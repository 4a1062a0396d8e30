/* A result's numbers and stop reasons, as a reader expects to see them. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include "io/json_paths.h"
#include "io/result_keys.h"

/* Whether the object's `stop_reason`, if it has one, makes its figures an answer; and that reason in words.
 */
bool is_answer(const json_t *object);
const char *stop_words(const json_t *object);

#define FOR_ITEMS(item, array) \
  for (size_t item##_index = 0; ((item) = json_array_get((array), item##_index)); item##_index++)

/* In UTF-8. Each is a dash for a value that is not finite. */
typedef struct {
  char text[160];
} Text;

Text format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));
Text format_number(double value, int digits); /* with a power of ten if it is very large or small */
Text format_percent(double share, int digits);
Text format_change(double share);                     /* a percentage with its sign */
Text format_quantity(double value, const char *unit); /* with an SI prefix, such as "5.345 µm" */
Text format_permeability(double m2);                  /* in both mD and m2 */

typedef struct {
  const char *symbol;
  double factor;
} Prefix;

/* The SI prefix under which a value lies between 1 and 1000, as far as the usual ones reach. From 0.1 to 1
 * there is none. */
Prefix prefix_for(double value);

#define FORMAT(...) format_text(__VA_ARGS__).text
#define NUMBER(value) format_number((value), 4).text
#define COUNT(value) format_number((value), 15).text
#define PERCENT(share, digits) format_percent((share), (digits)).text
#define CHANGE(share) format_change(share).text
#define QUANTITY(value, unit) format_quantity((value), (unit)).text
#define DURATION(s) ((s) < 1 ? QUANTITY((s), "s") : FORMAT("%s\u00a0s", NUMBER(s)))
