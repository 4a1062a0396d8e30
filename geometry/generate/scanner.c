#include "geometry/generate/scanner.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/machine.h"
#include "base/order.h"
#include "base/random.h"
#include "geometry/byte_volume.h"

/* Each voxel shares this much of its noise with each of its neighbours, as in a reconstruction. */
#define NOISE_SPREAD 0.25

struct Scanner {
  const Mask *pore;
  bool wraps[3];
  int64_t size[3];
  int coarsen, reach, tap_count; /* the taps begin `reach` voxels of the mask before a voxel of the scan */
  double noise;
  Random random;
  int64_t *next; /* the first slice of the mask that the ring lacks */
  float *taps;
  float *ring;  /* the last tap_count slices of the mask, each scanned within itself */
  float *rows;  /* one of them, scanned along x */
  float *white; /* three slices of noise */
};

/* The integral of the normal distribution's cumulative function. */
static double ramp(double x, double sigma) {
  const double u = x / sigma;
  return sigma * (u * erfc(-u / M_SQRT2) / 2 + exp(-u * u / 2) / sqrt(2 * M_PI));
}

static void set_taps(const Scanner *s, double sigma) {
  double sum = 0;
  for (int i = 0; i < s->tap_count; i++) {
    const double x = i - s->reach;
    s->taps[i] = (float)(ramp(x + 1, sigma) - ramp(x, sigma) - ramp(x + 1 - s->coarsen, sigma) +
                         ramp(x - s->coarsen, sigma));
    sum += s->taps[i];
  }
  for (int i = 0; i < s->tap_count; i++) s->taps[i] /= (float)sum;
}

Status scanner_create(const Mask *pore, const bool wraps[3], ScannerOptions options, uint64_t seed,
                      Scanner **out, Error *err) {
  const double sigma = fmax(options.blur * options.coarsen, 1e-3);
  Scanner plan = {pore,
                  {wraps[0], wraps[1], wraps[2]},
                  .coarsen = options.coarsen,
                  .reach = (int)(3.5 * sigma + 0.5),
                  .noise = fmax(options.noise, 0),
                  .random = {random_bits(&(Random){seed})}};
  plan.tap_count = plan.coarsen + 2 * plan.reach;
  for (int axis = 0; axis < 3; axis++) {
    plan.size[axis] = pore->size[axis] == 1 ? 1 : pore->size[axis] / plan.coarsen;
    if (plan.size[axis] == 0)
      return error_set(err, STATUS_INPUT, "--scan-coarsen %d is more than the %" PRId64 " voxels along %c",
                       plan.coarsen, pore->size[axis], "xyz"[axis]);
  }
  const int64_t slice = plan.size[0] * plan.size[1], rows = plan.size[0] * pore->size[1],
                floats = plan.tap_count + (plan.tap_count + 3) * slice + rows;
  TRY(machine_require((double)floats * sizeof(float), "the model scan", "use fewer voxels", err));
  plan.next = malloc(sizeof *plan.next);
  plan.taps = calloc((size_t)floats, sizeof *plan.taps);
  *out = plan.next && plan.taps ? malloc(sizeof plan) : NULL;
  if (!*out) {
    free(plan.next);
    free(plan.taps);
    return error_memory(err, "the model scan");
  }
  *plan.next = INT64_MIN;
  plan.ring = plan.taps + plan.tap_count;
  plan.rows = plan.ring + plan.tap_count * slice;
  plan.white = plan.rows + rows;
  set_taps(&plan, sigma);
  **out = plan;
  return STATUS_OK;
}

void scanner_destroy(Scanner *scanner) {
  if (scanner) free(scanner->next), free(scanner->taps);
  free(scanner);
}

const int64_t *scanner_size(const Scanner *scanner) {
  return scanner->size;
}

static int64_t fine_index(const Scanner *s, int axis, int64_t at) {
  return fold_index(at, s->pore->size[axis], s->wraps[axis]);
}

static float *ring_slice(const Scanner *s, int64_t z) {
  return s->ring + fold_index(z, s->tap_count, true) * s->size[0] * s->size[1];
}

static void scan_fine_slice(const Scanner *s, int64_t z) {
  const int64_t width = s->size[0];
#pragma omp parallel for
  for (int64_t y = 0; y < s->pore->size[1]; y++) {
    const uint64_t *row = mask_row(s->pore, y, fine_index(s, 2, z));
    for (int64_t x = 0; x < width; x++) {
      float sum = 0;
      for (int i = 0; i < s->tap_count; i++) {
        const int64_t at = fine_index(s, 0, x * s->coarsen - s->reach + i);
        sum += s->taps[i] * (float)(int)(row[at >> 6] >> (at & 63) & 1);
      }
      s->rows[y * width + x] = sum;
    }
  }
#pragma omp parallel for
  for (int64_t y = 0; y < s->size[1]; y++) {
    float *out = ring_slice(s, z) + y * width;
    memset(out, 0, (size_t)width * sizeof *out);
    for (int i = 0; i < s->tap_count; i++) {
      const float *row = s->rows + fine_index(s, 1, y * s->coarsen - s->reach + i) * width;
      for (int64_t x = 0; x < width; x++) out[x] += s->taps[i] * row[x];
    }
  }
}

/* By Box and Muller's method, for slice z and the two beside it. */
static void draw_noise(const Scanner *s, int64_t z) {
  const int64_t slice = s->size[0] * s->size[1];
#pragma omp parallel for
  for (int64_t i = 0; i < 3 * slice; i++) {
    Random random = random_skip(s->random, (uint64_t)(2 * (z * slice + i)));
    const double radius = sqrt(-2 * log(1 - random_uniform(&random)));
    s->white[i] = (float)(radius * cos(2 * M_PI * random_uniform(&random)));
  }
}

static double noise_at(const Scanner *s, int64_t x, int64_t y) {
  const double weights[3] = {NOISE_SPREAD, 1, NOISE_SPREAD};
  double sum = 0;
  for (int i = 0; i < 27; i++)
    sum += weights[i % 3] * weights[i / 3 % 3] * weights[i / 9] *
           s->white[(i / 9 * s->size[1] + fold_index(y + i / 3 % 3 - 1, s->size[1], true)) * s->size[0] +
                    fold_index(x + i % 3 - 1, s->size[0], true)];
  return sum / pow(1 + 2 * NOISE_SPREAD * NOISE_SPREAD, 1.5);
}

void scanner_fill_slice(const void *scanner, int64_t z, uint8_t *slice) {
  const Scanner *s = scanner;
  const int64_t first = z * s->coarsen - s->reach, end = first + s->tap_count;
  for (int64_t fine = *s->next > first && *s->next <= end ? *s->next : first; fine < end; fine++)
    scan_fine_slice(s, fine);
  *s->next = end;
  if (s->noise > 0) draw_noise(s, z);
#pragma omp parallel for
  for (int64_t i = 0; i < s->size[0] * s->size[1]; i++) {
    double share = s->noise > 0 ? s->noise * noise_at(s, i % s->size[0], i / s->size[0]) : 0;
    for (int tap = 0; tap < s->tap_count; tap++) share += s->taps[tap] * ring_slice(s, first + tap)[i];
    slice[i] = (uint8_t)clamp(round(SCANNER_SOLID + share * (SCANNER_PORE - SCANNER_SOLID)), 0, UINT8_MAX);
  }
}
