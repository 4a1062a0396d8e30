/* Meshes for tests: building them, voxelizing them, and comparing the masks. */
#pragma once

#include "base/random.h"
#include "geometry/mesh/mesh.h"
#include "geometry/vector.h"
#include "io/stl.h"
#include "tests/support/check.h"

/* The messages of the last call to voxelize_file or voxelize. */
extern Messages mesh_messages;

/* Whether one of them contains `words`. */
bool mesh_noticed(const char *words);

/* Two triangles, anticlockwise from `corner` along u and then v. */
void add_quad(Triangles *mesh, Vector corner, Vector u, Vector v);

/* Each face is split `parts` ways along both its sides. */
void add_box(Triangles *mesh, Vector low, Vector high, int parts);
void add_ball(Triangles *mesh, Vector centre, double radius);

/* Reverses the triangles from `first` on. */
void reverse_from(Triangles *mesh, int64_t first);

/* Turns the mesh about a random axis, and shifts it by up to 50 along each. */
void move_at_random(Triangles *mesh, Random *random);

/* Removes the triangles that lie in the given faces of the bounding box, and counts them. */
int64_t remove_caps(Triangles *mesh, int faces);

Triangles copy_mesh(const Triangles *mesh);

/* Writes a binary STL file in the scratch folder. */
Path save_mesh(const Triangles *mesh);

/* The file's unit is a metre, and so is a voxel. */
MeshOptions unit_voxels(void);

Status voxelize_file(const char *path, MeshOptions options, MeshResult *result);

/* Voxelizes a mesh, which must succeed, and frees its triangles. */
MeshResult voxelize(Triangles mesh, MeshOptions options);

/* The number of voxels in which two masks of the same size differ. */
int64_t masks_differ(const Mask *a, const Mask *b);
