/* Averaged along z, a plug is a disc of even density. Rays from its middle find the rim, and a circle is
 * fitted by consensus, so that chips, cracks and specks in the air do not move it. */
#include "geometry/scan/core_format_1.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"

enum { RAYS = 180, TRIALS = 300, SLABS = 3, SLAB_SLICES = 64, SMALLEST_RADIUS = 4 };

/* For each column of voxels, the share that differs from the plug's surroundings. */
typedef struct {
  int64_t width, height;
  double *density;
} Projection;

typedef struct {
  double x, y;
} Point;

/* Averages up to SLAB_SLICES slices, spread over begin ... end - 1. */
static void project(const Mask *pore, bool phase, int64_t begin, int64_t end, Projection *projection) {
  const int64_t slices = end - begin < SLAB_SLICES ? end - begin : SLAB_SLICES, width = projection->width;
  const Range held = mask_slices(pore);
#pragma omp parallel for
  for (int64_t y = 0; y < projection->height; y++) {
    double *density = projection->density + y * width;
    memset(density, 0, (size_t)width * sizeof *density);
    for (int64_t i = 0; i < slices; i++) {
      const int64_t z = begin + i * (end - begin) / slices;
      if (z < held.begin || z >= held.end) continue;
      const uint64_t *row = mask_row(pore, y, z - held.begin);
      for (Range run = {0, 0}; mask_next_run(pore, row, phase, &run);)
        for (int64_t x = run.begin; x < run.end; x++) density[x]++;
    }
  }
  comm_reduce(pore->slab.comm, REDUCE_SUM, projection->density, width * projection->height);
  for (int64_t i = 0; i < width * projection->height; i++) projection->density[i] /= (double)slices;
}

/* The mean density inside or outside a circle; NaN where there is no voxel. */
static double mean_density(const Projection *projection, Core circle, bool inside) {
  const Ellipse ellipse = {circle.x, circle.y, circle.radius, circle.radius};
  double sum = 0, count = 0;
  for (int64_t y = 0; y < projection->height; y++) {
    const Range span = ellipse_span(&ellipse, y, projection->width);
    for (int64_t x = 0; x < projection->width; x++) {
      if ((x >= span.begin && x < span.end) != inside) continue;
      sum += projection->density[y * projection->width + x];
      count++;
    }
  }
  return count > 0 ? sum / count : NAN;
}

/* The centroid and the radius of gyration, which for a disc is 0.71 of its radius. */
static Core gyration(const Projection *projection) {
  double mass = 1e-30, x = 0, y = 0, squares = 0;
  for (int64_t row = 0; row < projection->height; row++)
    for (int64_t column = 0; column < projection->width; column++) {
      const double density = projection->density[row * projection->width + column];
      const Point point = {(double)column + 0.5, (double)row + 0.5};
      mass += density;
      x += density * point.x;
      y += density * point.y;
      squares += density * (point.x * point.x + point.y * point.y);
    }
  return (Core){x / mass, y / mass, sqrt(fmax(squares / mass - (x * x + y * y) / (mass * mass), 0))};
}

/* Where each ray is best split into a part above `level` and a part below. A ray that stays within the plug
 * up to the edge of the image gives no point. */
static int find_rim(const Projection *projection, Core middle, double level, Point rim[RAYS]) {
  int count = 0;
  for (int ray = 0; ray < RAYS; ray++) {
    const Point along = {cos(2 * M_PI * ray / RAYS), sin(2 * M_PI * ray / RAYS)};
    double sum = 0, best_sum = 0;
    int64_t steps = 0, best_steps = 0; /* of half a voxel */
    for (;; steps++) {
      const double r = 0.5 * (double)steps + 0.25, x = middle.x + r * along.x, y = middle.y + r * along.y;
      if (x < 0 || y < 0 || x >= (double)projection->width || y >= (double)projection->height) break;
      /* Weighted by area, so that a bore or a vug in the middle counts for little. */
      sum += r * (projection->density[(int64_t)y * projection->width + (int64_t)x] - level);
      if (sum <= best_sum) continue;
      best_sum = sum;
      best_steps = steps + 1;
    }
    const double r = 0.5 * (double)best_steps;
    if (best_steps > 0 && best_steps < steps)
      rim[count++] = (Point){middle.x + r * along.x, middle.y + r * along.y};
  }
  return count;
}

/* Kasa's least-squares circle. Points on a line give a radius that is not finite. */
static Core circle_through(const Point *points, int count) {
  Point mean = {0, 0};
  for (int i = 0; i < count; i++) mean = (Point){mean.x + points[i].x / count, mean.y + points[i].y / count};
  double xx = 0, xy = 0, yy = 0, xr = 0, yr = 0;
  for (int i = 0; i < count; i++) {
    const double x = points[i].x - mean.x, y = points[i].y - mean.y, half_square = (x * x + y * y) / 2;
    xx += x * x, xy += x * y, yy += y * y;
    xr += x * half_square, yr += y * half_square;
  }
  const double determinant = xx * yy - xy * xy;
  const double x = (xr * yy - yr * xy) / determinant, y = (yr * xx - xr * xy) / determinant;
  return (Core){mean.x + x, mean.y + y, sqrt(x * x + y * y + (xx + yy) / count)};
}

static int select_near(const Point *rim, int count, Core circle, double tolerance, Point near[RAYS]) {
  int kept = 0;
  for (int i = 0; i < count; i++) {
    const double x = rim[i].x - circle.x, y = rim[i].y - circle.y;
    if (fabs(sqrt(x * x + y * y) - circle.radius) <= tolerance) near[kept++] = rim[i];
  }
  return kept;
}

/* A circle must hold 60 % of the rim's points, which none does for a square sample. */
static bool fit_rim(const Projection *projection, Core middle, double level, Core *circle) {
  Point rim[RAYS], near[RAYS];
  const int count = find_rim(projection, middle, level, rim);
  if (count < RAYS / 6) return false;
  const double tolerance = fmax(1, 0.04 * middle.radius);
  Random random = {1};
  int best = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    Point three[3];
    for (int i = 0; i < 3; i++) three[i] = rim[random_between(&random, 0, count - 1)];
    const int kept = select_near(rim, count, circle_through(three, 3), tolerance, near);
    if (kept <= best) continue;
    best = kept;
    *circle = circle_through(near, kept);
  }
  if (best < 0.6 * count) return false;
  const double radius = circle->radius;
  return radius >= SMALLEST_RADIUS && hypot(circle->x - middle.x, circle->y - middle.y) < radius / 2 &&
         mean_density(projection, (Core){circle->x, circle->y, radius + tolerance}, false) <
             0.3 * mean_density(projection, *circle, true);
}

/* The rim of a rock is at half its density. A foam is too patchy for that, so its rim is where it stops. */
static bool fit_projection(const Projection *projection, Core *circle) {
  const Core middle = gyration(projection);
  const double density = mean_density(projection, middle, true);
  return fit_rim(projection, middle, density / 2, circle) ||
         fit_rim(projection, middle, density / 10, circle);
}

/* The share of pore in the column at one corner of the image, a 16th of its width. */
static double corner_porosity(const Mask *pore, int corner) {
  const int64_t *size = pore->size, width = (size[0] + 15) / 16, height = (size[1] + 15) / 16;
  const int64_t left = corner & 1 ? size[0] - width : 0, top = corner & 2 ? size[1] - height : 0;
  const Range held = mask_slices(pore);
  int64_t count = 0, total = 0;
  for (int64_t z = 0; z < held.end; z += (pore->slab.slices + SLAB_SLICES - 1) / SLAB_SLICES)
    for (int64_t y = top; y < top + height && z >= held.begin; y++)
      for (int64_t x = left; x < left + width; x++, total++) count += mask_get(pore, x, y, z - held.begin);
  count = comm_total(pore->slab.comm, count);
  return (double)count / fmax((double)comm_total(pore->slab.comm, total), 1);
}

/* The largest circle about the circles' mean centre that lies within them all. */
static Core common_circle(const Core *circles, int count) {
  Core common = {0, 0, INFINITY};
  for (int i = 0; i < count; i++) common.x += circles[i].x / count, common.y += circles[i].y / count;
  for (int i = 0; i < count; i++)
    common.radius =
        fmin(common.radius, circles[i].radius - hypot(circles[i].x - common.x, circles[i].y - common.y));
  return common;
}

/* Fits a plug made of `phase`, as a whole and in slabs along z. */
static Status fit_phase(const Mask *pore, bool phase, bool *found, Core *circle, Error *err) {
  const int64_t size[3] = {pore->size[0], pore->size[1], pore->slab.slices};
  Projection projection = {size[0], size[1], calloc((size_t)(size[0] * size[1]), sizeof(double))};
  if (!projection.density) return error_memory(err, "fitting the core");
  project(pore, phase, 0, size[2], &projection);
  Core circles[SLABS + 1];
  int count = *found = fit_projection(&projection, circles);
  for (int slab = 0; *found && slab < SLABS; slab++) {
    project(pore, phase, slab * size[2] / SLABS, ((slab + 1) * size[2] + SLABS - 1) / SLABS, &projection);
    count += fit_projection(&projection, &circles[count]);
  }
  if (*found) *circle = common_circle(circles, count);
  *found = *found && circle->radius >= SMALLEST_RADIUS;
  free(projection.density);
  return STATUS_OK;
}

Status core_format_1_fit(const Mask *pore, bool *found, Core *circle, Error *err) {
  double corners = 0;
  for (int corner = 0; corner < 4; corner++) corners += corner_porosity(pore, corner) / 4;
  return fit_phase(pore, corners < 0.5, found, circle, err);
}
