#include <glib.h>

#include "io/paths.h"
#include "src/job/prepare.h"
#include "src/output/sample_files.h"

static Status run(Job *job, Error *err) {
  const char *path = job->settings.output;
  if (!has_tiff_extension(path))
    return error_set(err, STATUS_INPUT,
                     "voxelize needs the name of a TIFF file to write, such as --output mask.tif");
  if (same_file(path, job->settings.input))
    return error_set(err, STATUS_INPUT, "--output would replace the input, %s; choose another name", path);
  g_autofree char *folder = g_path_get_dirname(path);
  if (same_file(folder, job->settings.input))
    return error_set(err, STATUS_INPUT, "--output would lie among the slices in %s; choose another folder",
                     folder);
  Sample sample;
  Status status = prepare_sample(job, PURPOSE_MASK, &sample, err);
  ScannerOptions scanner = job->settings.sample.scanner;
  const bool scans = scanner_is_wanted(scanner);
  scanner.coarsen += scanner.coarsen == 0;
  if (status == STATUS_OK)
    status = scans ? scan_write_tiff(&sample.medium, scanner, job->settings.sample.generate.seed, path, err)
                   : mask_write_tiff(sample.medium.pore, sample.medium.voxel_m, path, err);
  if (status == STATUS_OK)
    describe_output(&job->summary, path, scans ? SCAN_CONTENT : "pore is 0 and solid is 255");
  sample_release(&sample);
  return status;
}

const Command VOXELIZE_COMMAND = {
    "voxelize",
    "INPUT",
    "the pore mask that a run would use, or a model scan of it, as a TIFF stack",
    "  permea voxelize lattice.stl --stl-unit mm --voxel-size 0.1mm --output mask.tif\n"
    "  permea voxelize slices/ --voxel-size 4um --output mask.tif\n",
    SAMPLE_GROUPS | IN(GROUP_SCANNER) | IN(GROUP_COARSEN) | IN(GROUP_FILE),
    false,
    run};
