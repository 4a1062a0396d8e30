/* The only file that prints errors, handles signals or decides the exit status. */
#include <errno.h>
#include <inttypes.h>
#include <omp.h>
#include <unistd.h>

#include "io/staged.h"
#include "src/base/machine.h"
#include "src/cli/arguments.h"

static volatile sig_atomic_t interrupted;

/* The first signal ends the solve and keeps what there is; a later one kills. Programs such as timeout send
 * theirs twice at once, which counts as one. */
static void on_interrupt(int number) {
  static volatile sig_atomic_t first_s;
  const sig_atomic_t now_s = (sig_atomic_t)machine_seconds();
  if (!interrupted) first_s = now_s;
  interrupted = number;
  if (now_s - first_s < 2) return;
  signal(number, SIG_DFL);
  raise(number);
}

static void catch_interrupts(void) {
  const struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
}

/* One line on a terminal, rewritten in place. */
static void show_progress(const char *task, int64_t steps, double error) {
  static double shown_s;
  if (task && machine_seconds() < shown_s + 0.1) return;
  shown_s = task ? machine_seconds() : 0;
  fputs("\r\033[K", stderr);
  if (task && isfinite(error))
    fprintf(stderr, "%s: step %" PRId64 ", estimated error %.2g %%", task, steps, 100 * error);
  else if (task) fprintf(stderr, "%s: step %" PRId64 ", estimating the error", task, steps);
}

static void announce(const Notices *notices) {
  static int shown;
  for (; shown < notices->count; shown++)
    fprintf(stderr, "%s: %s\n", notices->items[shown].level == NOTICE_WARNING ? "warning" : "note",
            notices->items[shown].text);
}

/* Prints the result even if it cannot be saved, so that the answer is not lost. */
static Status deliver(Job *job, Error *err) {
  TRY(report_finish(&job->report, &job->notices, err));
  if (job->settings.json) puts(job->report.json);
  else fputs(job->report.text, stdout);
  return *job->settings.out
             ? staged_write_text(out_path(&job->settings, "result.json").text, job->report.json, err)
             : STATUS_OK;
}

static Status run(const Command *command, Job *job, Error *err) {
  if (job->settings.threads > 0) omp_set_num_threads(job->settings.threads);
  if (command->interruptible) catch_interrupts();
  job->watch = (Watch){isatty(STDERR_FILENO) ? show_progress : NULL, &interrupted, NULL};
  job->announce = announce;
  TRY(report_begin(&job->report, command->name, err));
  const Status status = command->run(job, err);
  if (status == STATUS_OK || status == STATUS_UNCONVERGED) TRY(deliver(job, err));
  else if (job->has_partial_result) deliver(job, &(Error){""}); /* the first failure is the one to tell */
  return status;
}

int main(int argc, char **argv) {
  static Job job;
  job.start_s = machine_seconds();
  job.settings = settings_defaults();
  signal(SIGXFSZ, SIG_IGN); /* a limit on file size then fails the write, as a full disk does */
  Error err;
  const Command *command = NULL;
  Status status = arguments_read(argc, (const char **)argv, &job, &command, stdout, &err);
  if (status == STATUS_OK && command) status = run(command, &job, &err);
  if (fflush(stdout) != 0 || ferror(stdout)) status = write_error("the standard output", errno, &err);
  if (status == STATUS_OK || status == STATUS_UNCONVERGED) announce(&job.notices);
  if (status != STATUS_OK) fprintf(stderr, "permea: %s\n", err.message);
  report_release(&job.report);
  return (int)status;
}
