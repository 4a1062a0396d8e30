#include "src/api/worker.h"

#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { STACK_BYTES = 16 << 20, REPORT_INTERVAL_NS = 100000000, SECOND_NS = 1000000000 };

typedef struct {
  char task[96];
  int64_t steps;
  double error;
} News;

typedef struct {
  Work *work;
  void *context;
  int threads;
  Status status;
  Error *err;
  volatile sig_atomic_t interrupt;

  pthread_mutex_t lock; /* of what follows */
  pthread_cond_t ending;
  bool ended;
  News news;
} Worker;

static void note_progress(void *context, const char *task, int64_t steps, double error) {
  Worker *worker = context;
  if (!task) return;
  News news = {.steps = steps, .error = isfinite(error) ? error : NAN};
  snprintf(news.task, sizeof news.task, "%s", task);
  pthread_mutex_lock(&worker->lock);
  worker->news = news;
  pthread_mutex_unlock(&worker->lock);
}

static Status work_in_plain_setting(Worker *worker) {
  const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!plain) return error_memory(worker->err, "a locale");
  const locale_t before = uselocale(plain);
  fesetenv(FE_DFL_ENV);
  omp_set_num_threads(worker->threads);
  const Monitor monitor = {.progress = note_progress, .context = worker, .interrupt = &worker->interrupt};
  const Status status = worker->work(worker->context, &monitor, worker->err);
  uselocale(before);
  freelocale(plain);
  return status;
}

static void *begin(void *context) {
  Worker *worker = context;
  worker->status = work_in_plain_setting(worker);
  pthread_mutex_lock(&worker->lock);
  worker->ended = true;
  pthread_cond_signal(&worker->ending);
  pthread_mutex_unlock(&worker->lock);
  return NULL;
}

/* Signals are the caller's to handle, so the thread and those that it starts take none but their own faults.
 * Returns an errno value. */
static int start(Worker *worker, pthread_t *thread) {
  pthread_attr_t attributes;
  int code = pthread_attr_init(&attributes);
  if (code != 0) return code;
  sigset_t blocked, before;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGSEGV);
  sigdelset(&blocked, SIGBUS);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  code = pthread_attr_setstacksize(&attributes, STACK_BYTES);
  if (code == 0) code = pthread_create(thread, &attributes, begin, worker);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  return code;
}

/* Waits for one interval. False if the work has ended. */
static bool await_news(Worker *worker, News *news) {
  struct timespec until = {0, 0};
  clock_gettime(CLOCK_MONOTONIC, &until);
  until.tv_sec += (until.tv_nsec + REPORT_INTERVAL_NS) / SECOND_NS;
  until.tv_nsec = (until.tv_nsec + REPORT_INTERVAL_NS) % SECOND_NS;
  pthread_mutex_lock(&worker->lock);
  while (!worker->ended &&
         pthread_cond_clockwait(&worker->ending, &worker->lock, CLOCK_MONOTONIC, &until) == 0)
    continue;
  const bool goes_on = !worker->ended;
  *news = worker->news;
  pthread_mutex_unlock(&worker->lock);
  return goes_on;
}

static bool cancels(const permea_options *options, const News *news) {
  const permea_progress progress = {news->task, news->steps, news->error};
  return options->progress && options->progress(&progress, options->context) != 0;
}

Status worker_run(Work *work, void *context, const permea_options *options, bool *cancelled, Error *err) {
  News news = {"preparing", 0, NAN};
  Worker worker = {.work = work,
                   .context = context,
                   .threads = omp_get_max_threads(),
                   .err = err,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .ending = PTHREAD_COND_INITIALIZER,
                   .news = news};
  *cancelled = cancels(options, &news);
  if (*cancelled) return error_set(err, STATUS_UNCONVERGED, "the run was cancelled before it began");
  pthread_t thread;
  const int code = start(&worker, &thread);
  if (code != 0) return error_set(err, STATUS_MACHINE, "cannot start a thread: %s", strerror(code));
  while (options->progress && !*cancelled && await_news(&worker, &news)) *cancelled = cancels(options, &news);
  worker.interrupt = *cancelled;
  pthread_join(thread, NULL);
  return worker.status;
}
