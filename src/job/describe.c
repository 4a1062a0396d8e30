#include "src/job/describe.h"

#include <inttypes.h>
#include <omp.h>

static void describe_scan(Report *report, const Scan *scan) {
  const VolumeInfo *file = &scan->file;
  report_row(report, "File", "%s; %" PRId64 " x %" PRId64 " x %" PRId64 " of %s", file->format, file->size[0],
             file->size[1], file->size[2], file->stored);
  report_put(report, report->root, "{s{ss so ss}}", KEY(file), KEY(kind), file->format, KEY(shape),
             json_shape(file->size), KEY(type), file->stored);
  if (scan->has_threshold) {
    report_row(report, "Threshold", "%g", scan->threshold);
    report_put(report, report->root, "{so}", KEY(threshold), json_figure(scan->threshold));
  }
  if (scan->has_core) {
    report_row(report, "Core", "centre %.1f, %.1f and radius %.1f, in the file's voxels", scan->core.x,
               scan->core.y, scan->core.radius);
    report_put(report, report->root, "{s{sf sf sf}}", KEY(core), KEY(x_voxels), scan->core.x, KEY(y_voxels),
               scan->core.y, KEY(radius_voxels), scan->core.radius);
  }
}

static void describe_mesh(Report *report, const MeshResult *mesh) {
  report_row(report, "File", "STL, %" PRId64 " triangles", mesh->triangles);
  report_row(report, "Volume inside", "%.5g m3 in voxels; %.5g m3 in the whole mesh%s", mesh->voxel_volume_m3,
             mesh->mesh_volume_m3,
             mesh->mesh_volume_meaningful ? "" : ", a rough figure since it is open or overlaps itself");
  report_put(report, report->root, "{s{sI so sb so}}", KEY(mesh), KEY(triangles), (json_int_t)mesh->triangles,
             KEY(mesh_volume_m3), json_figure(mesh->mesh_volume_m3), KEY(mesh_volume_exact),
             mesh->mesh_volume_meaningful, KEY(voxel_volume_m3), json_figure(mesh->voxel_volume_m3));
}

void describe_generated(Report *report, const GenerateReport *generated) {
  json_t *object = report_object(report, report->root, KEY(generated));
  if (generated->count > 0) {
    report_row(report, "Spheres or cells", "%" PRId64, generated->count);
    report_put(report, object, "{sI}", KEY(count), (json_int_t)generated->count);
  }
  if (generated->cell_m > 0) {
    report_row(report, "Cell size", "%s", TEXT(generated->cell_m, LENGTH));
    report_put(report, object, "{sf}", KEY(cell_size_m), generated->cell_m);
  }
  if (generated->diameter_m > 0) {
    report_row(report, "Spheres or struts", "%s across", TEXT(generated->diameter_m, LENGTH));
    report_put(report, object, "{sf}", KEY(diameter_m), generated->diameter_m);
  }
}

void describe_sample(Job *job, const Sample *sample) {
  Report *report = &job->report;
  const char *origin = sample->source == SOURCE_SCAN
                           ? sample->scan.voxel_origin
                           : (job->settings.sample.scan.voxel_count > 0 ? "--voxel-size" : "--resolution");
  report_heading(report, "Sample %s", job->settings.input);
  report_put(report, report->root, "{so so so ss? si so}", KEY(input), json_text(job->settings.input),
             KEY(shape), json_shape(sample->size), KEY(voxel_size_m),
             json_figure(sample->voxel_m > 0 ? sample->voxel_m : NAN), KEY(voxel_size_origin),
             *origin ? origin : NULL, KEY(refine), sample->refine, KEY(porosity),
             json_figure(sample->porosity));
  if (sample->source == SOURCE_SCAN) describe_scan(report, &sample->scan);
  else if (sample->source == SOURCE_MESH) describe_mesh(report, &sample->mesh);
  else describe_generated(report, &sample->generated);
  report_row(report, "Voxels", "%" PRId64 " x %" PRId64 " x %" PRId64, sample->size[0], sample->size[1],
             sample->size[2]);
  if (sample->voxel_m > 0)
    report_row(report, "Voxel size", "%s (from %s%s)", TEXT(sample->voxel_m, LENGTH), origin,
               sample->refine > 1 ? ", refined" : "");
  report_put(report, report->root, "{ss}", KEY(walls),
             shape_exists(&sample->shape) ? "interpolated" : "voxel");
  if (shape_exists(&sample->shape)) report_row(report, "Walls", "interpolated between the voxel centres");
  if (sample->pore) report_row(report, "Porosity", "%.2f %%", 100 * sample->porosity);
}

void describe_output(Report *report, const char *path, const char *content) {
  report_row(report, "Written to", "%s: %s", path, content);
  report_put(report, report->root, "{so}", KEY(output), json_text(path));
}

void describe_fluid(Report *report, const Fluid *fluid) {
  report_row(report, "Fluid", "%s: %s, %s", fluid->name, TEXT(fluid->viscosity_pa_s, VISCOSITY),
             TEXT(fluid->density_kg_m3, DENSITY));
  report_put(report, report->root, "{s{ss sf sf}}", KEY(fluid), KEY(name), fluid->name, KEY(viscosity_pa_s),
             fluid->viscosity_pa_s, KEY(density_kg_m3), fluid->density_kg_m3);
}

void describe_backend(Job *job, const Backend *backend) {
  Report *report = &job->report;
  const bool gpu = backend->kind == BACKEND_CUDA;
  const int threads = omp_get_max_threads();
  report_heading(report, "Set-up");
  if (gpu) report_row(report, "Computed on", "%s", backend->name);
  else report_row(report, "Computed on", "the CPU, with %d thread%s", threads, threads > 1 ? "s" : "");
  report_put(report, report->root, "{ss ss si}", KEY(backend), gpu ? "cuda" : "cpu", KEY(device),
             backend->name, KEY(threads), threads);
  if (job->team) report_row(report, "Ranks", "%d, each as above", job->team->size);
  if (gpu && team_size(job->team) > 1)
    report_row(report, "Messages", "%s",
               job->team->reaches_gpu ? "straight between the GPUs" : "through the host's memory");
  report_put(report, report->root, "{si}", KEY(ranks), team_size(job->team));
  if (!gpu && job->settings.backend == BACKEND_AUTO)
    messages_add(&job->messages, MESSAGE_CPU_FALLBACK, backend->why_not_cuda.message);
}
