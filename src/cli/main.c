/* The only file that prints errors, handles signals or decides the exit status. */
#include <errno.h>
#include <inttypes.h>
#include <omp.h>
#include <unistd.h>

#include "base/machine.h"
#include "io/atomic_file.h"
#include "src/cli/arguments.h"
#include "src/job/run.h"
#include "src/ranks/world.h"

static volatile sig_atomic_t interrupted;

/* The first signal ends the solve and keeps what there is; a later one kills. Programs such as timeout send
 * theirs twice at once, which counts as one. */
static void on_interrupt(int number) {
  static volatile sig_atomic_t first = -1;
  const sig_atomic_t tenths = (sig_atomic_t)(10 * machine_seconds());
  if (first < 0) first = tenths;
  interrupted = number;
  if (tenths - first < 20) return;
  signal(number, SIG_DFL);
  raise(number);
}

/* These repeat with nobody insisting, so they never kill: SIGXCPU comes each second, and SIGHUP from both the
 * terminal and the shell. */
static void on_warning(int number) {
  interrupted = number;
}

static void catch_interrupts(void) {
  const struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART},
                         warning = {.sa_handler = on_warning, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  sigaction(SIGUSR1, &action, NULL); /* which launchers do not follow with a kill */
  sigaction(SIGXCPU, &warning, NULL);
  struct sigaction hangup; /* nohup ignores it, so that the run goes on */
  if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
    sigaction(SIGHUP, &warning, NULL);
}

/* Progress is one line on a terminal, rewritten in place. False if it is too soon for that. */
static bool clear_progress(const char *task) {
  static double shown_s;
  if (task && machine_seconds() < shown_s + 0.1) return false;
  shown_s = task ? machine_seconds() : 0;
  fputs("\r\033[K", stderr);
  return true;
}

static void show_work(const char *task, double share) {
  if (clear_progress(task)) fprintf(stderr, "%s: %.0f %%", task, 100 * share);
}

static void show_progress(void *context, const char *task, int64_t steps, double error) {
  (void)context;
  if (!clear_progress(task)) return;
  if (task && isfinite(error))
    fprintf(stderr, "%s: step %" PRId64 ", estimated error %.2g %%", task, steps, 100 * error);
  else if (task) fprintf(stderr, "%s: step %" PRId64 ", estimating the error", task, steps);
}

static void announce(const Messages *messages) {
  static int64_t shown;
  for (; shown < messages->count; shown++)
    fprintf(stderr, "%s: %s\n", messages->items[shown].level == LEVEL_WARNING ? "warning" : "note",
            messages->items[shown].text);
}

static Status print_result(const Job *job, void *context, Error *err) {
  (void)context, (void)err;
  if (job->settings.json) puts(job->summary.json);
  else fputs(job->summary.text, stdout);
  return STATUS_OK;
}

/* A command with no solver is left to the first rank. */
static void share_machine(const Command *command, Job *job) {
  if (!(command->groups & IN(GROUP_BACKEND))) comm_shrink(job->comm, 1);
  job->settings.sample.scan.comm = job->comm;
  if (comm_size(job->comm) > 1 && !getenv("OMP_NUM_THREADS")) omp_set_num_threads(world_threads(job->comm));
}

static Status run(const Command *command, Job *job, Error *err) {
  const bool leads = comm_is_leader(job->comm);
  share_machine(command, job);
  if (command->interruptible) catch_interrupts();
  if (*job->settings.out) signal(SIGPIPE, SIG_IGN); /* the files are saved even if nobody reads the output */
  job->monitor = (Monitor){.progress = leads && isatty(STDERR_FILENO) ? show_progress : NULL,
                           .interrupt = &interrupted,
                           .comm = job->comm};
  job->monitor.work = job->monitor.progress ? show_work : NULL;
  job->announce = leads ? announce : NULL;
  return job_run(job, command, err);
}

static void tell(Comm *comm, Status status, const Error *err) {
  if (status != STATUS_OK) fprintf(stderr, "permea: %s\n", err->message);
  world_dismiss(comm, status);
}

static Job job;

static void leave(Comm *comm, Status status, const Error *failure) {
  out_folder_close(&job.out_folder);
  if (failure) tell(comm, status, failure);
  _exit((int)status);
}

int main(int argc, char **argv) {
  job.start_s = machine_seconds();
  job.settings = settings_defaults();
  signal(SIGXFSZ, SIG_IGN); /* a limit on file size then fails the write, as a full disk does */
  Error err;
  const Command *command = NULL;
  Status status = world_join(leave, &job.comm, &err);
  if (!comm_is_leader(job.comm) && !freopen("/dev/null", "w", stdout))
    status = write_error("/dev/null", errno, &err);
  if (status == STATUS_OK) status = arguments_read(argc, (const char **)argv, &job, &command, stdout, &err);
  const bool runs = status == STATUS_OK && command;
  if (runs) status = run(command, &job, &err);
  status = world_settle(job.comm, status, &err);
  if (runs) status = job_conclude(&job, status, print_result, NULL, &err);
  /* What interrupts a run may take its terminal too. */
  if ((fflush(stdout) != 0 || ferror(stdout)) && !job.was_interrupted)
    status = write_error("the standard output", errno, &err);
  job_release(&job);
  if (status == STATUS_OK || status == STATUS_UNCONVERGED) announce(&job.messages);
  messages_release(&job.messages);
  tell(job.comm, status, &err);
  return (int)status;
}
