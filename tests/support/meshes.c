#include "tests/support/meshes.h"

#include "geometry/mesh/surface.h"
#include "io/stl_write.h"

Messages mesh_messages;

bool mesh_noticed(const char *words) {
  for (int i = 0; i < mesh_messages.count; i++)
    if (strstr(mesh_messages.items[i].text, words)) return true;
  return false;
}

void add_quad(Triangles *mesh, Vector corner, Vector u, Vector v) {
  const Vector ring[4] = {corner, vector_add(corner, u), vector_add(vector_add(corner, u), v),
                          vector_add(corner, v)};
  for (int half = 0; half < 2; half++) {
    Triangle triangle;
    for (int k = 0; k < 3; k++) vector_store(ring[k ? k + half : 0], triangle.corner[k]);
    assert_true(triangles_append(mesh, &triangle));
  }
}

void add_box(Triangles *mesh, Vector low, Vector high, int parts) {
  const int64_t first = mesh->count;
  for (int face = 0; face < BOX_FACES; face++)
    for (int i = 0; i < parts; i++)
      for (int j = 0; j < parts; j++) {
        const int axis = face / 2, side = face % 2, a = (axis + 2 - side) % 3, b = (axis + 1 + side) % 3;
        Vector corner, u = {{0, 0, 0}}, v = {{0, 0, 0}};
        corner.at[axis] = side * parts;
        corner.at[a] = i;
        corner.at[b] = j;
        u.at[a] = v.at[b] = 1;
        add_quad(mesh, corner, u, v);
      }
  for (int64_t i = first; i < mesh->count; i++)
    for (int k = 0; k < 9; k++) {
      float *position = &mesh->items[i].corner[k / 3][k % 3];
      *position = (float)(low.at[k % 3] + (high.at[k % 3] - low.at[k % 3]) * *position / parts);
    }
}

void add_ball(Triangles *mesh, Vector centre, double radius) {
  const int64_t first = mesh->count;
  add_box(mesh, (Vector){{-1, -1, -1}}, (Vector){{1, 1, 1}}, 12);
  for (int64_t i = first; i < mesh->count; i++)
    for (int k = 0; k < 3; k++) {
      const Vector ray = vector_from(mesh->items[i].corner[k]);
      vector_store(vector_step(centre, radius / vector_length(ray), ray), mesh->items[i].corner[k]);
    }
}

void reverse_from(Triangles *mesh, int64_t first) {
  for (int64_t i = first; i < mesh->count; i++) triangle_reverse(&mesh->items[i]);
}

void move_at_random(Triangles *mesh, Random *random) {
  Vector axis, shift;
  for (int i = 0; i < 3; i++) {
    axis.at[i] = random_uniform(random) - 0.5;
    shift.at[i] = 100 * random_uniform(random) - 50;
  }
  axis = vector_scale(axis, 1 / vector_length(axis));
  const double angle = 0.3 + 2.5 * random_uniform(random);
  for (int64_t i = 0; i < mesh->count; i++)
    for (int k = 0; k < 3; k++) {
      const Vector point = vector_from(mesh->items[i].corner[k]);
      Vector moved = vector_step(shift, cos(angle), point);
      moved = vector_step(moved, sin(angle), vector_cross(axis, point));
      vector_store(vector_step(moved, (1 - cos(angle)) * vector_dot(axis, point), axis),
                   mesh->items[i].corner[k]);
    }
}

int64_t remove_caps(Triangles *mesh, int faces) {
  Surface surface = {.triangles = *mesh};
  surface_tidy(&surface);
  mesh->count = 0;
  for (int64_t i = 0; i < surface.given; i++)
    if (!(surface_faces_covered(&surface, i) & faces)) mesh->items[mesh->count++] = mesh->items[i];
  return surface.given - mesh->count;
}

Triangles copy_mesh(const Triangles *mesh) {
  Triangles copy = {0};
  for (int64_t i = 0; i < mesh->count; i++) assert_true(triangles_append(&copy, &mesh->items[i]));
  return copy;
}

Path save_mesh(const Triangles *mesh) {
  const Path path = scratch_path("mesh.stl");
  StlWriter writer;
  CHECK_OK(stl_write_begin(&writer, path.text, "test", &test_error));
  CHECK_OK(stl_write_finish(&writer, stl_write_triangles(&writer, mesh->items, mesh->count, &test_error),
                            &test_error));
  return path;
}

MeshOptions unit_voxels(void) {
  MeshOptions options = mesh_defaults();
  options.unit_m = options.voxel_m = 1;
  return options;
}

Status voxelize_file(const char *path, MeshOptions options, MeshResult *result) {
  messages_release(&mesh_messages);
  return mesh_load(path, &options, result, &mesh_messages, &test_error);
}

MeshResult voxelize(Triangles mesh, MeshOptions options) {
  const Path path = save_mesh(&mesh);
  free(mesh.items);
  MeshResult result;
  CHECK_OK(voxelize_file(path.text, options, &result));
  return result;
}

int64_t masks_differ(const Mask *a, const Mask *b) {
  for (int axis = 0; axis < 3; axis++) assert_int_equal(a->size[axis], b->size[axis]);
  int64_t count = 0;
  for (int64_t i = 0; i < mask_word_count(a); i++) count += __builtin_popcountll(a->words[i] ^ b->words[i]);
  return count;
}
