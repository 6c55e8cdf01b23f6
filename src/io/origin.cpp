#include "io/origin.hpp"

namespace ruleveil {

std::vector<std::string> Origin::paths_of_parts() const {
  std::vector<std::string> paths(parts.size());
  std::ranges::transform(parts, paths.begin(), &Part::path);
  return paths;
}

std::vector<text::Column> Origin::columns_of_parts() const {
  std::vector<text::Column> columns;
  for (const Part& part : parts) std::ranges::copy(part.origin->text->shape.columns, std::back_inserter(columns));
  return columns;
}

std::vector<std::uint32_t> Origin::parts_of(const Dictionary& items) const {
  std::vector<std::uint32_t> numbers;
  for (const std::string& name : items.names()) {
    const auto has_item = [&](const Part& part) { return part.origin->names.find(name).has_value(); };
    numbers.push_back(std::uint32_t(std::ranges::find_if(parts, has_item) - parts.begin()));
  }
  return numbers;
}

const text::CarriedColumns& carried_columns(const Communicator& ranks, const Origin& origin) {
  if (!origin.carried) origin.carried = text::study_carried_columns(ranks, *origin.text, origin.names);
  return *origin.carried;
}

std::optional<FileFormat> format_of(const std::string& path, const Origin* origin) {
  const std::string extension = text::format_extension(path);
  if (extension == ".h5" || extension == ".hdf5") return FileFormat::hdf5;
  const bool delimited = extension == ".csv" || extension == ".tsv" || extension == ".txt" || extension == ".data";
  if (origin != nullptr && origin->text) {
    const Layout layout = origin->text->shape.layout;
    const bool has_extension = layout == Layout::dat || layout == Layout::arff || layout == Layout::jsonl;
    const bool usual = has_extension ? text::layout_of_extension(path) == layout : delimited;
    if (usual || extension == origin->extension) return FileFormat::own_layout;
  }
  if (extension == ".dat" || extension == ".txt") return FileFormat::dat;
  if (delimited) return extension == ".tsv" ? FileFormat::tsv : FileFormat::csv;
  return std::nullopt;
}

ReadOptions plain_options(FileFormat format, const TextLimits& limits) {
  return {.layout = format == FileFormat::dat ? Layout::dat : Layout::basket,
          .separator = separator_of(format),
          .header = false,
          .skip_lines = 0,
          .missing = std::vector<std::string>(),
          .only_items = true,
          .limits = limits};
}

char separator_of(FileFormat format) {
  return format == FileFormat::dat ? ' ' : format == FileFormat::tsv ? '\t' : ',';
}

}  // namespace ruleveil
