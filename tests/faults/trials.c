/* Takes the place of main. Trial N runs in a new folder N, a copy of FAULT_START if that is set, with its
 * output in N.out and N.err; trial 0 fails nothing. Each prints a line: N, the exit status or minus the
 * signal, the leaked blocks, and the call. Forking here spares each trial the loading of the libraries. */
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tests/faults/faults.h"

enum { TRIAL_SECONDS = 60, CALL_LIMIT = 1 << 16, PLACE_FRAMES = 2 };

typedef int Main(int, char **, char **);

/* Shared with the trials. The first one notes the calls that come from a new place in the program. */
typedef struct {
  int leaks;
  char failed[128];
  long call_count;
  uintptr_t places[CALL_LIMIT]; /* of each call; 0 where it repeats an earlier one */
} Outcome;

static Main *program;
static Outcome *outcome;
static FaultKind chosen;
static bool kills, every_call;
static _Thread_local bool running __attribute__((tls_model("initial-exec"))); /* which never allocates */
static long due;
static long calls;

/* These end the process when memory runs out, by design or by a crash. */
static bool cannot_lack_memory(const char *library) {
  static const char *const NAMES[] = {"libglib", "libpopt", "libtiff", "libvtk", NULL};
  return library_is_among(library, NAMES);
}

/* A hash of the innermost frames that are the program's own; 0 for a call that must not fail. */
static uintptr_t place_of_call(void) {
  void *frames[64];
  const int count = backtrace(frames, 64);
  uintptr_t place = 1;
  for (int i = 0, taken = 0; i < count && taken < PLACE_FRAMES; i++) {
    const char *library = library_of(frames[i]);
    if (chosen == FAULT_ALLOCATION && cannot_lack_memory(library)) return 0;
    if (!every_call && strstr(library, "libjansson"))
      taken = PLACE_FRAMES - 1; /* its many callers are all alike */
    if (!*library) place = place * 1000003 + (uintptr_t)frames[i], taken++;
  }
  return place;
}

static void note_call(long call) {
  if (call >= CALL_LIMIT) abort();
  uintptr_t place = place_of_call();
  for (long earlier = 1; earlier < call && place && !every_call; earlier++)
    if (outcome->places[earlier] == place) place = 0;
  outcome->places[call] = place;
  outcome->call_count++;
}

/* Only the first thread counts, so that calls keep their numbers. */
bool fault_is_due(FaultKind kind, const char *what) {
  if (kind != chosen || !running) return false;
  const long call = ++calls;
  if (due == 0) note_call(call);
  if (call != due || !place_of_call()) return false;
  snprintf(outcome->failed, sizeof outcome->failed, "%s", what);
  if (kills) raise(SIGKILL);
  return true;
}

static void redirect(int stream, long trial, const char *extension) {
  char name[32];
  snprintf(name, sizeof name, "%ld.%s", trial, extension);
  if (dup2(open(name, O_WRONLY | O_CREAT, 0666), stream) < 0) abort();
}

static int run_trial(long trial, int argc, char **argv, char **environment) {
  char folder[32];
  snprintf(folder, sizeof folder, "%ld", trial);
  redirect(STDOUT_FILENO, trial, "out");
  redirect(STDERR_FILENO, trial, "err");
  if (mkdir(folder, 0777) != 0 || chdir(folder) != 0) abort();
  unsetenv("LD_PRELOAD");
  if (getenv("FAULT_START") && system("cp -a \"$FAULT_START\"/. .") != 0) abort();
  alarm(TRIAL_SECONDS);
  allocations_watch();
  due = trial;
  running = true;
  const int status = program(argc, argv, environment);
  running = false;
  outcome->leaks = allocations_held();
  return status;
}

static int run_trials(int argc, char **argv, char **environment) {
  const char *fault = getenv("FAULT");
  outcome = mmap(NULL, sizeof *outcome, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (!fault || outcome == MAP_FAILED) abort();
  chosen = strcmp(fault, "allocation") == 0 ? FAULT_ALLOCATION : FAULT_WRITE;
  kills = strcmp(fault, "kill") == 0;
  every_call = getenv("PERMEA_EVERY_FAULT");
  tzset(); /* these two keep the memory of their first call */
  place_of_call();
  for (long trial = 0; trial <= outcome->call_count; trial++) {
    if (trial > 0 && !outcome->places[trial]) continue;
    outcome->leaks = 0;
    snprintf(outcome->failed, sizeof outcome->failed, "nothing");
    const pid_t child = fork();
    if (child == 0) _exit(run_trial(trial, argc, argv, environment));
    int status = 0;
    if (waitpid(child, &status, 0) != child) abort();
    printf("%ld %d %d %s\n", trial, WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
           outcome->leaks, outcome->failed);
    fflush(stdout);
  }
  return 0;
}

typedef int Start(Main *, int, char **, void *, void *, void *, void *);

/* NOLINTNEXTLINE(clang-diagnostic-reserved-identifier) */
int __libc_start_main(Main *own, int argc, char **argv, void *init, void *finish, void *loader, void *stack) {
  static char buffer[BUFSIZ];
  setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
  program = own;
  return ((Start *)dlsym(RTLD_NEXT, "__libc_start_main"))(run_trials, argc, argv, init, finish, loader,
                                                          stack);
}
