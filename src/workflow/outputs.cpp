#include "workflow/outputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/part_paths.hpp"
#include "io/text/text_file.hpp"

namespace ruleveil {

void check_paths(const Communicator& ranks, JobPaths paths, const std::vector<std::string>& report_extensions) {
  for (const std::string& path : paths.reports) {
    if (std::ranges::count(report_extensions, text::format_extension(path)) > 0) continue;
    throw input_error(fmt::format("--report {}: end the name in {}", path, fmt::join(report_extensions, " or ")));
  }
  if (std::ranges::count(paths.inputs, "-") > 1) throw input_error("only one input can be standard input (-)");
  if (!paths.parts.empty()) {
    paths.inputs = with_part_paths(paths.inputs, paths.parts);
    paths.outputs = with_part_paths(paths.outputs, paths.parts);
  }
  paths.outputs.insert(paths.outputs.end(), paths.reports.begin(), paths.reports.end());
  check_outputs(ranks, paths.outputs, paths.inputs);
}

void check_database_formats(Runtime& runtime, const std::vector<std::string>& paths, const Dictionary& items) {
  const LoadedDatabase without_origin{Database{items}};
  for (const std::string& path : paths) check_release_format(runtime, path, without_origin);
}

StagedFile& Outputs::add_release(const std::string& path, const std::vector<std::string>& parts) {
  if (!is_pattern(path)) return add(path, Audience::recipient);
  return files_.emplace_back(ranks_, path, part_paths(path, parts), Audience::recipient);
}

void Outputs::add_texts(const std::vector<std::string>& paths,
                        const std::function<std::string(const std::string&)>& text_for) {
  for (const std::string& path : paths) {
    std::string text;
    ranks_.on_root([&] { text = text_for(path); });
    add(path, Audience::owner).append(text);
  }
}

void publish_database(Runtime& runtime, const std::vector<std::string>& paths, const Database& database,
                      Audience audience) {
  runtime.begin_phase("write");
  Outputs outputs(runtime.ranks);
  for (const std::string& path : paths) write_database(runtime, outputs.add(path, audience), database);
  outputs.publish();
}

}  // namespace ruleveil
