#include "workflow/release_files.hpp"

#include <fmt/core.h>

#include "hiding/row_changes.hpp"
#include "io/origin.hpp"

namespace ruleveil {

std::vector<const StagedFile*> write_and_read_back(Runtime& runtime, const std::vector<std::string>& paths,
                                                   const HidingPlan& plan, LoadedDatabase& release, Outputs& outputs) {
  runtime.begin_phase("write");
  std::vector<const StagedFile*> files;
  for (const std::string& path : paths) {
    StagedFile& file = outputs.add_release(path, release.origin->paths_of_parts());
    if (plan.rebuilt) {
      write_database(runtime, file, release.database);
    } else {
      write_release(runtime, file, release.database, plan.edits, *release.origin);
    }
    files.push_back(&file);
  }
  runtime.begin_phase("read back");
  const ContentDigest meant = digest_of(runtime.ranks, release.database);
  for (const StagedFile* file : files) {
    release.database = {};
    release.database = read_release(runtime, file->temporary_path(), *release.origin);
    if (digest_of(runtime.ranks, release.database) == meant) continue;
    throw machine_error(fmt::format(
        "{} does not read back as it was written, so nothing was published; check the disk, or write it as .h5",
        file->path()));
  }
  return files;
}

}  // namespace ruleveil
