#include "src/job/job.h"

#include <stdarg.h>

OutPath out_path(const Settings *settings, const char *format, ...) {
  OutPath path;
  const size_t folder = strlen(settings->out);
  const size_t used = (size_t)snprintf(path.text, sizeof path.text, "%s%s", settings->out,
                                       folder > 0 && settings->out[folder - 1] != '/' ? "/" : "");
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(path.text + used, sizeof path.text - used, format, arguments);
  va_end(arguments);
  return path;
}

void job_release(Job *job) {
  out_folder_close(&job->out_folder);
  summary_release(&job->summary);
  plot_data_release(&job->plot_data);
}
