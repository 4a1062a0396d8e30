/* Control groups, from made-up copies of /proc and /sys. */
#include <stdio.h>
#include <sys/stat.h>

#include "base/cgroup.h"
#include "tests/support/check.h"

#define MOUNTS_1                                                                \
  "30 25 0:26 / /sys/cpuset rw shared:9 - cgroup cgroup rw,cpuset\n"            \
  "31 25 0:27 / /sys/cpu,cpuacct rw shared:10 - cgroup cgroup rw,cpu,cpuacct\n" \
  "32 25 0:28 / /sys/memory rw shared:11 - cgroup cgroup rw,memory\n"           \
  "33 25 0:29 / /sys/unified rw - cgroup2 cgroup2 rw\n"
#define MOUNTS_2 "30 25 0:26 / /sys rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"

/* Writes a scratch file, and the folders that lead to it. */
static void put(const char *name, const char *text) {
  Path path = scratch_path(name);
  for (char *slash = path.text + strlen(path.text) - strlen(name); (slash = strchr(slash, '/'));
       *slash++ = '/') {
    *slash = '\0';
    mkdir(path.text, 0700);
  }
  scratch_file(name, text, strlen(text));
}

static void test_a_job_of_version_1(void **state) {
  (void)state;
  put("one/proc/self/cgroup", "5:cpuset:/other\n4:memory:/job/step\n3:cpu,cpuacct:/job\n0::/\n");
  put("one/proc/self/mountinfo", MOUNTS_1);
  put("one/sys/memory/memory.limit_in_bytes", "9223372036854771712\n");
  put("one/sys/memory/job/memory.limit_in_bytes", "8000000000\n");
  put("one/sys/memory/job/memory.stat",
      "rss 1\ntotal_cache 4000000000\ntotal_rss 2000000000\ntotal_shmem 1000000000\n");
  put("one/sys/memory/job/step/memory.limit_in_bytes", "9223372036854771712\n");
  put("one/sys/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  put("one/sys/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  put("one/sys/cpu,cpuacct/job/cpu.cfs_quota_us", "250000\n");
  put("one/sys/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  CHECK_RELATIVE(cgroup_free_bytes(scratch_path("one").text), 5e9, 0);
  CHECK_RELATIVE(cgroup_processors(scratch_path("one").text), 2.5, 0);
}

static void test_the_tightest_group_of_version_2(void **state) {
  (void)state;
  put("two/proc/self/cgroup", "0::/job/step\n");
  put("two/proc/self/mountinfo", MOUNTS_2);
  put("two/sys/job/memory.max", "9000000000\n");
  put("two/sys/job/memory.stat", "anon 7000000000\nfile 2000000000\nshmem 0\n");
  put("two/sys/job/cpu.max", "400000 100000\n");
  put("two/sys/job/step/memory.max", "6000000000\n");
  put("two/sys/job/step/cpu.max", "max 100000\n");
  CHECK_RELATIVE(cgroup_free_bytes(scratch_path("two").text), 2e9, 0);
  CHECK_RELATIVE(cgroup_processors(scratch_path("two").text), 4, 0);
}

static void test_a_container_that_sees_only_its_own_part(void **state) {
  (void)state;
  put("part/proc/self/cgroup", "4:memory:/docker/abc/inner\n");
  put("part/proc/self/mountinfo", "32 25 0:28 /docker/abc /sys/memory ro - cgroup cgroup rw,memory\n");
  put("part/sys/memory/inner/memory.limit_in_bytes", "3000000000\n");
  put("part/sys/memory/inner/memory.stat", "total_rss 1000000000\n");
  CHECK_RELATIVE(cgroup_free_bytes(scratch_path("part").text), 2e9, 0);
  assert_true(isinf(cgroup_processors(scratch_path("part").text)));
}

static void test_no_groups_are_no_limit(void **state) {
  (void)state;
  assert_true(isinf(cgroup_free_bytes(scratch_path("none").text)));
  assert_true(isinf(cgroup_processors(scratch_path("none").text)));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_a_job_of_version_1),
      cmocka_unit_test(test_the_tightest_group_of_version_2),
      cmocka_unit_test(test_a_container_that_sees_only_its_own_part),
      cmocka_unit_test(test_no_groups_are_no_limit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
