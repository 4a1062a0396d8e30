#include "src/study/classic/scene.h"

#include <stdlib.h>

#include "kernels/margin.h"
#include "src/base/machine.h"

Vector scene_point(const Scene *scene, int64_t x, int64_t y, int64_t z) {
  return vector_scale(
      (Vector){{(double)x + 0.5, (double)y + 0.5, (double)(scene->fluid->slab.first + z) + 0.5}},
      1 / scene->length);
}

static Faces faces_of(const Scene *scene) {
  static const Face ENDS[] = {[ENCLOSURE_PERIODIC] = FACE_PERIODIC,
                              [ENCLOSURE_LID] = FACE_SEALED,
                              [ENCLOSURE_FED_CHANNEL] = FACE_FED,
                              [ENCLOSURE_OPEN_CHANNEL] = FACE_OPEN};
  const Enclosure enclosure = scene->problem->enclosure;
  return (Faces){0, ENDS[enclosure], enclosure == ENCLOSURE_PERIODIC ? FACE_PERIODIC : FACE_SEALED,
                 scene->conditions.dimensions == 2 ? DEPTH_INFINITE : DEPTH_NONE};
}

static Status check_memory(Backend *backend, const Scene *scene, double nodes, Precision precision,
                           Error *err) {
  const int values = lattice_populations(scene->conditions.dimensions) + 2 * MOMENT_COUNT;
  const double device =
                   backend_with_margin(backend->kind, nodes * (values * (double)precision_bytes(precision) +
                                                               (TABLE_ROWS + 1) * sizeof(uint32_t) + 2)),
               host = nodes * (2 * MOMENT_COUNT + 2) * sizeof(float);
  const bool gpu = backend->kind == BACKEND_CUDA;
  if (gpu && device > backend_free_bytes(backend))
    return error_set(err, STATUS_MACHINE,
                     "the flow needs %.3g GB of GPU memory and %.3g GB are free; lower --resolution",
                     device / 1e9, backend_free_bytes(backend) / 1e9);
  return machine_require(team_local_size(backend->team) * (gpu ? host : host + device), "the flow",
                         "lower --resolution", err);
}

static Status draw_fluid(Backend *backend, Scene *scene, Precision precision, Error *err) {
  const Problem *problem = scene->problem;
  int64_t size[3];
  problem_size(problem, &scene->conditions, size);
  TRY(check_memory(backend, scene,
                   (double)(size[0] * size[1] * range_length(team_share(backend->team, size[2]))), precision,
                   err));
  TRY(mask_create_share(size, backend->team, &scene->fluid, err));
  Mask *fluid = scene->fluid;
  mask_invert(fluid);
  for (int64_t y = 0; problem->body && y < size[1]; y++)
    for (int64_t x = 0; x < size[0]; x++)
      mask_set(fluid, x, y, 0, problem->body(NULL, scene_point(scene, x, y, 0)) > 0);
  return STATUS_OK;
}

/* Fills in the moments of every node, in lattice units. */
static void draw_start(const Scene *scene, float *field) {
  const Lattice *lattice = scene->flow->lattice;
  const Mask *fluid = scene->fluid;
#pragma omp parallel for
  for (int64_t line = 0; line < fluid->size[1] * fluid->size[2]; line++) {
    const int64_t y = line % fluid->size[1], z = line / fluid->size[1];
    int64_t node = grid_rank(&lattice->host, (Voxel){{0, (int)y, (int)z}});
    for (int64_t x = 0; x < fluid->size[0]; x++) {
      if (!mask_get(fluid, x, y, z)) continue;
      const State state = scene->problem->start(&scene->conditions, scene_point(scene, x, y, z));
      const double density = scene_density(scene) * state.pressure,
                   mass = scene->conditions.equilibrium == EQUILIBRIUM_COMPRESSIBLE ? 1 + density : 1;
      field[node] = (float)density;
      for (int axis = 0; axis < 3; axis++)
        field[(axis + 1) * lattice->nodes + node] = (float)(mass * scene->speed * state.velocity.at[axis]);
      node++;
    }
  }
}

static Regime regime_of(const Scene *scene) {
  const Conditions *c = &scene->conditions;
  /* The textbook regularised collision, since no narrow pores are there for its walls to matter in. */
  const Model model = {c->collision, c->smagorinsky, 0.5};
  return (Regime){model, scene->speed * scene->length / c->reynolds, .velocity = scene->speed,
                  .peak = 2 * scene->speed};
}

static Status build_box(Backend *backend, Scene *scene, Precision precision, Error *err) {
  TRY(lattice_create(backend, scene->fluid, faces_of(scene), &scene->lattice, err));
  Flow *flow = scene->flow = &scene->boxed;
  TRY(flow_build(scene->lattice, precision, flow, err));
  if (scene->problem->enclosure != ENCLOSURE_LID) return STATUS_OK;
  flow->lid = (MovingWall){.axis = 1, .inward = -1, .velocity = {scene->speed}};
  return opening_build_wall(scene->lattice, &flow->pool, &flow->lid, err);
}

static double meet_body(const void *context, Vector from, Vector to) {
  const Scene *scene = context;
  return shape_meet_level(scene->problem->body, NULL, vector_scale(from, 1 / scene->length),
                          vector_scale(to, 1 / scene->length));
}

static Status build_channel(Backend *backend, Scene *scene, Precision precision, Error *err) {
  const bool fed = scene->problem->enclosure == ENCLOSURE_FED_CHANNEL;
  const Shape shape = {.meet = scene->problem->curved ? meet_body : NULL, .context = scene};
  TRY(rig_build(scene->fluid, (RigPlan){.faces = faces_of(scene), .shape = shape}, &scene->rig, err));
  TRY(channel_build(backend, &scene->rig, fed ? INLET_PARABOLIC : INLET_PRESSURE,
                    fed ? OUTLET_PRESSURE : OUTLET_OUTFLOW, precision, &scene->channel, err));
  scene->flow = &scene->channel.flow;
  /* The flow rate is not known, so the outlet cannot tell it from a wave and give way. */
  if (!fed) scene->flow->ends[1].impedance = 0;
  return STATUS_OK;
}

static Status start(Scene *scene, const float *field, Error *err) {
  Flow *flow = scene->flow;
  Regime regime = regime_of(scene);
  flow->compressible = scene->conditions.equilibrium == EQUILIBRIUM_COMPRESSIBLE;
  if (scene_is_channel(scene)) {
    /* The ghosts of the two ends lie a voxel further apart than the faces. */
    regime.drop = scene_density(scene) / 3 *
                  scene->problem->start(&scene->conditions, (Vector){{-1 / scene->length}}).pressure;
    TRY(channel_start(&scene->channel, &regime, field, err));
  } else {
    flow_set_fluid(flow, regime.viscosity, 0);
    flow_set_collision(flow, regime.model);
    TRY(flow_upload(flow, field, flow->moments, err));
    flow_start(flow, flow->moments);
  }
  /* With no narrow pores, the odd moments need not keep Lambda. This is the rate of d'Humieres et al. (2002).
   */
  if (scene->conditions.collision == COLLISION_MRT) flow->relaxation.most_odd = 1 / 1.2 - 0.5;
  flow_add_strain(flow, flow->moments);
  scene->mean = flow_take_moments(flow, &flow->pool);
  flow_blend(flow, scene->mean, 0, flow->moments, 1);
  return backend_status(flow->pool.backend, err);
}

Status scene_build(Backend *backend, const Problem *problem, const Conditions *conditions,
                   Precision precision, Scene *scene, Error *err) {
  *scene =
      (Scene){problem, *conditions, problem_length(problem, conditions), .speed = problem_speed(conditions)};
  TRY(draw_fluid(backend, scene, precision, err));
  TRY((scene_is_channel(scene) ? build_channel : build_box)(backend, scene, precision, err));
  float *field = calloc(MOMENT_COUNT * (size_t)scene->flow->lattice->nodes, sizeof *field);
  if (!field) return error_memory(err, "the starting field");
  if (problem->start) draw_start(scene, field);
  const Status status = start(scene, field, err);
  free(field);
  return status;
}

void scene_release(Scene *scene) {
  channel_release(&scene->channel);
  rig_release(&scene->rig);
  flow_release(&scene->boxed);
  lattice_destroy(scene->lattice);
  mask_destroy(scene->fluid);
}

Gauges scene_sample(Scene *scene) {
  if (scene_is_channel(scene)) return channel_sample(&scene->channel, scene->mean);
  for (int step = 0; step < 2; step++) {
    flow_step(scene->flow, true);
    flow_blend(scene->flow, scene->mean, step, scene->flow->moments, 0.5);
  }
  return (Gauges){{0}};
}
