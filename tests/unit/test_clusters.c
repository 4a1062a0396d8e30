/* Clusters against a flood fill, which counts the periods that it travels along the flow. */
#include "geometry/clusters.h"
#include "tests/support/scans.h"

enum { MOST_VOXELS = 70 * 6 * 6 };

typedef struct {
  const Mask *pore;
  Faces faces;
  int count;
  struct {
    int64_t at[3], turns;
  } queue[MOST_VOXELS];
  int place[MOST_VOXELS]; /* 1 + each voxel's place in its cluster's queue; 0 until it is reached */
  bool inlet, outlet, box, winds;
} Flood;

static int *place_of(Flood *flood, const int64_t at[3]) {
  return &flood->place[(at[2] * flood->pore->size[1] + at[1]) * flood->pore->size[0] + at[0]];
}

static void reach(Flood *flood, const int64_t at[3], int64_t turns) {
  if (!mask_get(flood->pore, at[0], at[1], at[2])) return;
  int *place = place_of(flood, at);
  if (*place) {
    flood->winds |= flood->queue[*place - 1].turns != turns;
    return;
  }
  memcpy(flood->queue[flood->count].at, at, 3 * sizeof *at);
  flood->queue[flood->count].turns = turns;
  *place = ++flood->count;
}

static void fill_from(Flood *flood, const int64_t start[3]) {
  flood->count = flood->inlet = flood->outlet = flood->box = flood->winds = 0;
  reach(flood, start, 0);
  for (int i = 0; i < flood->count; i++)
    for (int link = 0; link < 6; link++) {
      const int axis = link / 2, step = link % 2 ? 1 : -1;
      const bool along = axis == flood->faces.axis;
      const int64_t side = flood->pore->size[axis];
      int64_t at[3];
      memcpy(at, flood->queue[i].at, sizeof at);
      const bool leaves = at[axis] + step < 0 || at[axis] + step == side;
      at[axis] = (at[axis] + step + side) % side;
      flood->box |= leaves;
      flood->inlet |= leaves && along && step < 0;
      flood->outlet |= leaves && along && step > 0;
      if (!leaves || (along ? flood->faces.ends : flood->faces.sides) == FACE_PERIODIC)
        reach(flood, at, flood->queue[i].turns + (leaves && along ? step : 0));
    }
}

/* The clusters that carry flow or, with `open`, those that touch the box. */
static Mask *keep_slowly(const Mask *pore, Faces faces, bool open) {
  static Flood flood;
  flood = (Flood){.pore = pore, .faces = faces};
  Mask *kept = mask_of_noise(&(Random){0}, pore->size, 0);
  FOR_VOXELS(x, y, z, pore->size) {
    if (*place_of(&flood, (int64_t[]){x, y, z})) continue;
    fill_from(&flood, (int64_t[]){x, y, z});
    const bool keep = open                          ? flood.box
                      : faces.ends == FACE_PERIODIC ? flood.winds
                                                    : flood.inlet && flood.outlet;
    for (int i = 0; i < flood.count; i++)
      mask_set(kept, flood.queue[i].at[0], flood.queue[i].at[1], flood.queue[i].at[2], keep);
  }
  return kept;
}

/* Sides from 1; one in two samples is long enough to cross words along x or slabs along z. */
static Mask *random_sample(Random *random) {
  int64_t size[3];
  for (int axis = 0; axis < 3; axis++) size[axis] = random_between(random, 1, 6);
  if (random_bits(random) & 1) size[random_between(random, 0, 2)] = random_between(random, 30, 70);
  return mask_of_noise(random, size, 0.2 + 0.6 * random_uniform(random));
}

static void test_spanning_and_winding(void **state) {
  (void)state;
  Random random = {1};
  int with_flow = 0;
  for (int trial = 0; trial < 1800; trial++) {
    const Faces faces = {trial % 3, trial / 3 % 2 ? FACE_PERIODIC : FACE_PRESSURE, (Face)(trial / 6 % 3)};
    Mask *pore = random_sample(&random), *expected = keep_slowly(pore, faces, false), *spanning = NULL;
    CHECK_OK(clusters_spanning(pore, faces, &spanning, &test_error));
    check_same_mask(spanning, expected);
    with_flow += mask_count(spanning) > 0;
    mask_destroy(pore);
    mask_destroy(expected);
    mask_destroy(spanning);
  }
  assert_in_range(with_flow, 400, 1400); /* both outcomes are well covered */
}

static void test_enclosed_cavities(void **state) {
  (void)state;
  Random random = {2};
  int64_t total = 0;
  for (int trial = 0; trial < 300; trial++) {
    Mask *pore = random_sample(&random),
         *expected = keep_slowly(pore, (Faces){0, FACE_PRESSURE, FACE_SEALED}, true);
    const int64_t before = mask_count(pore);
    int64_t filled = -1;
    CHECK_OK(clusters_fill_enclosed(pore, &filled, &test_error));
    check_same_mask(pore, expected);
    assert_int_equal(filled, before - mask_count(pore));
    total += filled;
    mask_destroy(pore);
    mask_destroy(expected);
  }
  assert_true(total > 100);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_spanning_and_winding),
      cmocka_unit_test(test_enclosed_cavities),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
