#include "src/output/lines_file.h"

#include <stdlib.h>

#include "io/vtk/polydata.h"

static bool is_drawn(const Streamlines *lines, int i) {
  return lines->particles[i].state != PARTICLE_RETURNED && lines->tracks[i].count > 1;
}

static void add_line(const Field *field, const Track *track, int32_t number, bool arrived, Polylines *out) {
  for (const TrackPoint *mark = track->marks, *end = mark + track->count; mark < end; mark++) {
    if (mark->begins && mark + 1 == end) break; /* VTK crashes on a line of one point */
    if (mark->begins) {
      out->starts[out->cells] = out->points;
      out->line[out->cells] = number;
      out->arrived[out->cells++] = arrived;
    }
    /* A face lies between two voxels, whose pressures this mark and the next hold. */
    const double pressure = (mark->pressure + mark[mark + 1 < end].pressure) / 2;
    const int64_t point = out->points++;
    for (int d = 0; d < 3; d++)
      out->places_m[3 * point + d] = (float)(field->corner_m[d] + mark->at[d] * field->voxel_m);
    out->speed_m_s[point] = mark->speed_m_s;
    out->pressure_pa[point] = (float)field_pressure_pa(field, pressure, mark->at[field->faces.axis]);
    out->time_s[point] = (float)mark->time_s;
  }
}

static Status fill_and_write(const Streamlines *lines, Polylines *out, const char *path, Error *err) {
  for (int i = 0, number = 0; i < lines->count; i++)
    if (is_drawn(lines, i))
      add_line(lines->field, &lines->tracks[i], number++, lines->particles[i].state == PARTICLE_ARRIVED, out);
  out->starts[out->cells] = out->points;
  return vtk_write_lines(out, path, err);
}

Status lines_file_write(const Streamlines *lines, const char *path, Error *err) {
  size_t points = 1, cells = 1;
  for (int i = 0; i < lines->count; i++)
    for (int64_t k = 0; k < lines->tracks[i].count; k++) points++, cells += lines->tracks[i].marks[k].begins;
  if (points > INT32_MAX)
    return error_set(err, STATUS_INPUT, "the streamlines have %.3g points; ask for fewer with --streamlines",
                     (double)points);
  Polylines out = {.places_m = malloc(3 * points * sizeof(float)),
                   .speed_m_s = malloc(points * sizeof(float)),
                   .pressure_pa = malloc(points * sizeof(float)),
                   .time_s = malloc(points * sizeof(float)),
                   .starts = malloc(cells * sizeof(int32_t)),
                   .line = malloc(cells * sizeof(int32_t)),
                   .arrived = malloc(cells)};
  void *const arrays[] = {out.places_m, out.speed_m_s, out.pressure_pa, out.time_s,
                          out.starts,   out.line,      out.arrived};
  enum { ARRAYS = sizeof arrays / sizeof *arrays };
  bool fits = true;
  for (int i = 0; i < ARRAYS; i++) fits = fits && arrays[i];
  const Status status = fits ? fill_and_write(lines, &out, path, err) : error_memory(err, "the streamlines");
  for (int i = 0; i < ARRAYS; i++) free(arrays[i]);
  return status;
}
