#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "io/text/sample.hpp"

// Any line can be a basket, so what looks like a title or a header is pointed out, never skipped unasked.
namespace ruleveil::text {
namespace {

// As in Item1,Item2,Item3 or pandas' 0,1,2.
bool looks_like_basket_header(const Sample& sample) {
  const Record& first = sample.front();
  if (sample.size() < 2 || first.filled() < 2 || first.cells.size() < usual_width(sample)) return false;
  std::size_t numbered = 0;
  std::set<std::string_view> stems;
  for (const Cell& cell : first.cells) {
    const std::size_t stem = cell.text.find_last_not_of("0123456789") + 1;
    if (stem == cell.text.size()) continue;
    stems.insert(cell.text.substr(0, stem));
    ++numbered;
  }
  if (stems.size() != 1 || numbered < 2 || numbered + 1 < first.cells.size()) return false;
  const std::string_view stem = *stems.begin();
  for (const Record& row : Records(sample).subspan(1)) {
    for (const Cell& cell : row.cells) {
      const bool is_index = stem.empty() && first.cells[0].text.empty() && cell.raw.data() == row.raw.data();
      if (!is_index && cell.text.starts_with(stem) && is_whole_number(cell.text.substr(stem.size()))) return false;
    }
  }
  return true;
}

// Lines that start with "# ", or a few that an empty row sets apart from the rest and that share no name with it.
std::size_t count_basket_title(const Sample& sample, const Head& head, const Shape& shape) {
  const Records records = sample;
  const auto is_remark = [](const Record& record) { return record.cells[0].text.starts_with("# "); };
  const std::size_t remarks = std::find_if_not(sample.begin(), sample.end(), is_remark) - sample.begin();
  if (remarks > 0 && remarks < sample.size()) return remarks;
  std::vector<std::size_t> breaks;
  for (std::size_t record = 0; record < sample.size(); ++record) {
    if (empty_row_follows(records.subspan(record), head, shape)) breaks.push_back(record + 1);
  }
  if (breaks.empty() || breaks.front() > 4 || sample.size() < breaks.front() + 2) return 0;
  std::set<std::string_view> names;
  bool only_numbers = true;
  for (const Record& row : records.subspan(breaks.front())) {
    for (const Cell& cell : row.cells) names.insert(cell.text);
  }
  for (const Record& line : records.first(breaks.front())) {
    if (line.filled() > 2 && shape.dialect.separator != ' ') return 0;
    const auto is_item = [&](const Cell& cell) { return cell.text.empty() || names.contains(cell.text); };
    if (std::all_of(line.cells.begin(), line.cells.end(), is_item) || is_item(line.cells.front())) return 0;
    for (const Cell& cell : line.cells)
      only_numbers = only_numbers && (cell.text.empty() || is_whole_number(cell.text));
  }
  return only_numbers ? 0 : breaks.front();
}

}  // namespace

Head read_basket_top(const Head& head, const ReadOptions& options, const Shape* original, Shape& shape) {
  const Sample sample = take_sample(head, shape.dialect);
  if (sample.empty()) return head;
  const bool guarded = original == nullptr && shape.layout == Layout::basket && !options.header;
  if (const std::size_t title =
          original != nullptr || options.skip_lines ? 0 : count_basket_title(sample, head, shape)) {
    throw input_error(
        fmt::format("{}: {} may be a title or a basket; give --skip-lines {} for a title, or --skip-lines 0",
                    place_of(head.file_name, sample[0].line), shown(sample[0].raw), sample[title].line - 1));
  }
  if (guarded && looks_like_basket_header(sample)) {
    throw input_error(
        fmt::format("{}: the first row looks like a header; give --header, or --no-header if it is a basket",
                    place_of(head.file_name, sample[0].line)));
  }
  const Record& first = sample.front();
  const bool headed = original == nullptr ? options.header == true
                                          : (!original->header.empty() && first.raw.starts_with(original->header));
  if (!options.id_column.empty()) shape.columns = {{.name = "V1"}};
  if (!headed) return head;
  shape.header = first.raw;
  if (first.cells[0].text.empty()) {
    shape.columns = {{.name = "V1", .role = Role::index, .unnamed = true}};
  } else if (!shape.columns.empty()) {
    shape.columns[0].name = name_in(first.cells[0], shape);
  }
  return after_record(head, first, shape.dialect);
}

}  // namespace ruleveil::text
