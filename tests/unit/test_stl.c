#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "io/stl_read.h"
#include "io/stl_write.h"
#include "tests/support/meshes.h"

#define LOOP "outer loop\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 0 -2e1 3\nendloop\n"
#define FACET "facet normal 0 0 1\n" LOOP "endfacet\n"

static const Triangle TRIANGLE = {{{0, 0, 0}, {1.5F, 0, 0}, {0, -20, 3}}};

static Status parse(const void *bytes, size_t length, int64_t count) {
  Triangles mesh;
  TRY(stl_parse(bytes, length, "part.stl", &mesh, &test_error));
  assert_int_equal(mesh.count, count);
  for (int64_t i = 0; i < count; i++) assert_memory_equal(&mesh.items[i], &TRIANGLE, sizeof TRIANGLE);
  free(mesh.items);
  return STATUS_OK;
}

static Status parse_text(const char *text, int64_t count) {
  return parse(text, strlen(text), count);
}

static void test_text_as_programs_write_it(void **state) {
  (void)state;
  static const char *const TEXTS[] = {
      "solid\n" FACET "endsolid",
      "\xef\xbb\xbfsolid \xd0\xb4\xd0\xb5\xd1\x82\xd0\xb0\xd0\xbb\xd1\x8c 1\n" FACET "endsolid x\n\x1a",
      "# exported\n\n solid facet of a vertex\n" FACET "end solid\ntrailing note",
      "solid empty\nendsolid empty\nsolid b\n" FACET "endsolid b\n",
      "solid a\nfacet normal -1.#IND00 nan NaN\n" LOOP "endfacet\nendsolid a\n",
      "solid a\nfacet\n" LOOP "end facet\nendsolid a\n",
      ("SOLID A\r FACET NORMAL 0 0 1\r\tOUTER LOOP\r\nVERTEX 0 0 0\rVERTEX +1.5E+000 0. .0\rVERTEX 0 -20 3\r"
       "ENDLOOP\rENDFACET\rENDSOLID A\r"),
      ("solid a facet normal 0 0 1 outer loop vertex 0 0 0 vertex 1.5 0 0 vertex 0 -20 3 endloop endfacet "
       "endsolid a"),
  };
  for (size_t i = 0; i < sizeof TEXTS / sizeof *TEXTS; i++) CHECK_OK(parse_text(TEXTS[i], 1));
}

static void test_bad_text_names_the_cause(void **state) {
  (void)state;
#define WITH_VERTEX(words) \
  "solid\nfacet normal 0 0 1\nouter loop\nvertex " words "\nendloop\nendfacet\nendsolid\n"
  CHECK_REFUSED(parse_text(WITH_VERTEX("0 nan 0"), 0), STATUS_INPUT, "line 4: expected a finite coordinate");
  CHECK_REFUSED(parse_text(WITH_VERTEX("0 1e39 0"), 0), STATUS_INPUT, "'1e39'");
  CHECK_REFUSED(parse_text(WITH_VERTEX("0 1,5 0"), 0), STATUS_INPUT, "decimal point");
  CHECK_REFUSED(parse_text(WITH_VERTEX("0 1 0"), 0), STATUS_INPUT, "line 5: expected 'vertex'");
  CHECK_REFUSED(parse_text("v 0 0 0\nv 1 0 0\n", 0), STATUS_INPUT, "not an STL file");
  CHECK_REFUSED(parse("\xff\xfes\0o\0l\0i\0d\0\n\0", 14, 0), STATUS_INPUT, "UTF-16");
  CHECK_REFUSED(parse_text("", 0), STATUS_INPUT, "empty");
}

static void test_text_cut_anywhere_is_refused(void **state) {
  (void)state;
  static const char TEXT[] = "solid a\n" FACET FACET "endsolid";
  for (size_t length = strlen("solid"); length < strlen(TEXT); length++)
    CHECK_REFUSED(parse(TEXT, length, 0), STATUS_INPUT, "cut short");
}

static void test_long_text_is_read_in_pieces(void **state) {
  (void)state;
  enum { FACETS = 40000 };
  char *text = malloc(FACETS * sizeof FACET + 32);
  CHECK_THAT(text, "out of memory");
  char *end = stpcpy(text, "solid\n");
  for (int i = 0; i < FACETS; i++) end = stpcpy(end, FACET);
  CHECK_REFUSED(parse_text(text, 0), STATUS_INPUT, "cut short");
  stpcpy(end, "endsolid\n");
  CHECK_OK(parse_text(text, FACETS));
  end[-2] = '?';
  CHECK_REFUSED(parse_text(text, 0), STATUS_INPUT, "line 280001");
  free(text);
}

static void test_binary(void **state) {
  (void)state;
  enum { COUNT = 3, LENGTH = STL_HEADER_BYTES + COUNT * STL_RECORD_BYTES };
  unsigned char bytes[2 * LENGTH] = "solid written in binary";
  bytes[STL_COMMENT_BYTES] = COUNT;
  for (size_t i = 0; i < COUNT; i++)
    memcpy(bytes + STL_HEADER_BYTES + i * STL_RECORD_BYTES + STL_NORMAL_BYTES, &TRIANGLE, sizeof TRIANGLE);
  for (size_t length = 1; length <= sizeof bytes; length++) {
    if (length >= LENGTH) CHECK_OK(parse(bytes, length, COUNT));
    else CHECK_REFUSED(parse(bytes, length, 0), STATUS_INPUT, length < 5 ? "not an STL file" : "cut short");
  }
  memcpy(bytes + LENGTH, bytes, LENGTH);
  CHECK_REFUSED(parse(bytes, sizeof bytes, 0), STATUS_INPUT, "damaged");
  bytes[STL_COMMENT_BYTES] = 0;
  CHECK_REFUSED(parse(bytes, LENGTH, 0), STATUS_INPUT, "states 0 triangles");
  bytes[STL_COMMENT_BYTES] = COUNT;
  memcpy(bytes + LENGTH - 6, &(float){INFINITY}, sizeof(float));
  CHECK_REFUSED(parse(bytes, LENGTH, 0), STATUS_INPUT, "triangle 3 has a coordinate that is not finite");
}

static void test_written_file_reads_back(void **state) {
  (void)state;
  Triangles mesh = {0}, read;
  add_ball(&mesh, (Vector){{1, 2, 3}}, 4);
  const Path path = save_mesh(&mesh);
  CHECK_OK(stl_read(path.text, &read, &test_error));
  assert_int_equal(read.count, mesh.count);
  assert_memory_equal(read.items, mesh.items, (size_t)mesh.count * sizeof *mesh.items);
  free(mesh.items);
  free(read.items);
  const Path absent = scratch_path("absent.stl");
  CHECK_REFUSED(stl_read(absent.text, &read, &test_error), STATUS_INPUT, "No such file");
}

static void test_full_disk_leaves_no_file(void **state) {
  (void)state;
  const Path path = scratch_path("full.stl");
  struct rlimit before;
  assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
  signal(SIGXFSZ, SIG_IGN);
  StlWriter writer;
  CHECK_OK(stl_write_begin(&writer, path.text, "test", &test_error));
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, before.rlim_max}), 0);
  const Status status =
      stl_write_finish(&writer, stl_write_triangles(&writer, &TRIANGLE, 1, &test_error), &test_error);
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
  CHECK_REFUSED(status, STATUS_MACHINE, "disk space");
  assert_true(access(path.text, F_OK) != 0 && access(writer.atomic.temporary, F_OK) != 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_text_as_programs_write_it),
      cmocka_unit_test(test_bad_text_names_the_cause),
      cmocka_unit_test(test_text_cut_anywhere_is_refused),
      cmocka_unit_test(test_long_text_is_read_in_pieces),
      cmocka_unit_test(test_binary),
      cmocka_unit_test(test_written_file_reads_back),
      cmocka_unit_test(test_full_disk_leaves_no_file),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
