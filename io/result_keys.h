/* The keys of result.json. Code that writes or reads one names it by KEY, so that a wrong name does not
 * compile. Only a sample's stamp in a batch and the findings of `transient` have keys of their own. */
#ifndef PERMEA_IO_RESULT_KEYS_H
#define PERMEA_IO_RESULT_KEYS_H

/* clang-format off */
#define RESULT_KEYS \
  format
/* clang-format on */

/* These exist only for the compiler to look names up in. */
typedef struct {
  char RESULT_KEYS;
} InnerKeys;
typedef struct {
  InnerKeys RESULT_KEYS;
} OuterKeys;

/* KEY(porosity) is "porosity", and KEY(fit.beta_per_m) is the path "fit.beta_per_m". */
#define KEY(path) _Generic(((OuterKeys *)0)->path, default : #path)

#endif
