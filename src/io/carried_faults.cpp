#include "io/carried_faults.hpp"

#include <algorithm>
#include <filesystem>

#include "io/part_paths.hpp"
#include "io/release_reader.hpp"
#include "io/text/totals.hpp"
#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

using namespace text;

// The columns of one file that can be checked, and what the data showed of them.
struct Checks {
  struct Check {
    std::size_t column = 0;
    std::size_t data_column = 0;
  };

  Checks(const Shape& file, const Shape& data, const CarriedColumns& studied)
      : shape(file), data_shape(data), columns(file.columns.size()) {
    for (std::size_t number = 0; number < studied.size(); ++number) {
      const std::size_t place = place_of_column(number);
      if (place == no_column) continue;
      CarriedColumn& column = columns[place] = studied[number];
      if (data.columns[number].holds_totals)
        column = {.amount = AmountStyle{}, .formula = Formula{Formula::Term::item}};
      if (column.formula) {
        std::vector<std::size_t>& factors = column.formula->factors;
        for (std::size_t& factor : factors) factor = place_of_column(factor);
        if (std::ranges::count(factors, no_column) > 0) column.formula.reset();
      }
      if (column.formula || is_position(number) || column.scope == Scope::first_line ||
          column.scope == Scope::last_line) {
        list.push_back({place, number});
      }
    }
  }

  std::size_t place_of_column(std::size_t number) const {
    return column_named(shape.columns, data_shape.columns[number].name);
  }
  bool is_position(std::size_t number) const { return data_shape.columns[number].role == Role::position; }

  bool is_blank(const Check& check, const Transaction& lines) const {
    const Scope scope = columns[check.column].scope;
    if (scope != Scope::first_line && scope != Scope::last_line) return false;
    return (scope == Scope::first_line ? lines.front() : lines.back()).cells[check.column].text.empty();
  }

  bool is_wrong(const Check& check, const Transaction& lines) const {
    if (is_position(check.data_column)) {
      return std::ranges::any_of(lines, [&](const Line& line) {
        const Count last = data_shape.columns[check.data_column].number_at(Count(lines.size()) - 1);
        return amount_in(line.cells[check.column].text, {}).value_or(0) > double(last);
      });
    }
    if (!columns[check.column].formula) return false;
    // What is left of a total without any of its lines is the amount by which it did not add up.
    const std::optional<std::string> left = updated_total(shape, columns, check.column, lines, {});
    return left && *left != with_amount(filled_cell(lines, check.column), 0, *columns[check.column].amount,
                                        shape.dialect.separator);
  }

  // Of fault number 2 * column + is_blank, by the data's columns.
  void put_faults(const Transaction& lines, ByteWriter& faults) const {
    for (const Check& check : list) {
      if (is_wrong(check, lines)) faults.put(2 * check.data_column);
      if (is_blank(check, lines)) faults.put(2 * check.data_column + 1);
    }
  }

  const Shape& shape;
  const Shape& data_shape;
  CarriedColumns columns;
  std::vector<Check> list;
};

// The columns that the checks read.
std::vector<std::size_t> read_columns(const Checks& checks) {
  std::vector<std::size_t> columns;
  for (const Checks::Check& check : checks.list) {
    columns.push_back(check.column);
    const std::optional<Formula>& formula = checks.columns[check.column].formula;
    if (formula) columns.insert(columns.end(), formula->factors.begin(), formula->factors.end());
  }
  return columns;
}

// The lines of an order may lie anywhere, so each goes to the rank that its id chooses.
std::string faults_of_orders(const Communicator& ranks, const TextOrigin& origin, const ItemNames& names,
                             const Checks& checks) {
  const std::vector<std::size_t> columns = read_columns(checks);
  const std::string packed = visit_rows(ranks, origin, names, [&](RowWalker& walker, ByteWriter& lines) {
    const std::span<const FoundItem> items = walker.items();
    const Line line = line_of(origin.shape, walker.record(), items);
    ByteWriter cells;
    for (const std::size_t column : columns) cells.put(std::string(line.cells[column].text));
    lines.put(walker.id()).put(cells.put(line.items).bytes());
  });
  std::vector<std::string> outgoing(ranks.size());
  for (ByteReader reader(packed, "a message"); !reader.at_end();) {
    const auto id = reader.get<std::string>();
    outgoing[TextHash{}(id) % outgoing.size()] += ByteWriter().put(id).put(reader.get<std::string>()).bytes();
  }
  std::unordered_map<std::string, std::string> orders;
  for (const std::string& part : ranks.exchange(std::move(outgoing))) {
    for (ByteReader reader(part, "a message"); !reader.at_end();) {
      std::string& lines = orders[reader.get<std::string>()];
      lines += reader.get<std::string>();
    }
  }
  ByteWriter faults;
  for (const auto& order : orders) {
    std::deque<std::string> texts;
    Transaction lines;
    for (ByteReader reader(order.second, "a message"); !reader.at_end();) {
      Line& line = lines.emplace_back(Line{std::vector<Cell>(checks.columns.size())});
      for (const std::size_t column : columns) {
        line.cells[column].raw = line.cells[column].text = texts.emplace_back(reader.get<std::string>());
      }
      line.items = reader.get<std::vector<FoundItem>>();
    }
    checks.put_faults(lines, faults);
  }
  return faults.bytes();
}

std::vector<Count> count_faults(const Communicator& ranks, const TextOrigin& origin, const ItemNames& names,
                                const Checks& checks) {
  const auto check_row = [&](RowWalker& walker, ByteWriter& found) {
    const std::span<const FoundItem> items = walker.items();
    checks.put_faults({line_of(origin.shape, walker.record(), items)}, found);
  };
  const std::string faults = origin.shape.layout == Layout::order_lines ? faults_of_orders(ranks, origin, names, checks)
                                                                        : visit_rows(ranks, origin, names, check_row);
  std::vector<Count> counts(2 * checks.data_shape.columns.size());
  for (ByteReader reader(faults, "a message"); !reader.at_end();) ++counts[reader.get<std::size_t>()];
  ranks.sum(counts);
  return counts;
}

// Nothing if the release is not in the data's layout, and so has no such columns.
std::optional<TextDatabase> read_in_own_layout(Runtime& runtime, const Origin& data, const std::string& path,
                                               const Database& release) {
  runtime.ranks.on_root([&] {
    if (std::filesystem::is_regular_file(path)) return;
    throw input_error("a release with totals or other carried columns is read twice; give it as a file, not a pipe");
  });
  const Shape& shape = data.text->shape;
  ReadOptions options = own_release_options(data);
  if (options.release.separator) options.separator = options.release.separator;
  if (!options.release.encoding.empty()) options.encoding = options.release.encoding;
  const TextFile file = open_text(runtime.ranks, path, options);
  // The second time with whatever separator another tool may have chosen.
  for (int attempt = 0; attempt < 2; ++attempt) {
    try {
      TextDatabase read =
          read_text(runtime, find_shape(runtime.ranks, {file}, options, &shape), options.fold_case, &data.names);
      if (read.database.dictionary == release.dictionary) return read;
    } catch (const Error& error) {
      if (error.status() != ExitStatus::bad_input) throw;
    }
    options.separator.reset();
  }
  return std::nullopt;
}

std::vector<CarriedFault> faults_in_parts(Runtime& runtime, const Origin& data, const std::string& pattern) {
  std::vector<CarriedFault> faults;
  const std::vector<std::string> paths = part_paths(pattern, data.paths_of_parts());
  for (std::size_t part = 0; part < paths.size(); ++part) {
    const Origin& own = *data.parts[part].origin;
    std::ranges::move(count_carried_faults(runtime, own, paths[part], read_release(runtime, paths[part], own)),
                      std::back_inserter(faults));
  }
  return faults;
}

}  // namespace

std::vector<CarriedFault> count_carried_faults(Runtime& runtime, const Origin& data, const std::string& release_path,
                                               const Database& release) {
  if (is_pattern(release_path)) return faults_in_parts(runtime, data, release_path);
  if (!data.text) return {};
  const Shape& shape = data.text->shape;
  const std::optional<Layout> given = data.options.release.layout;
  const FileFormat format = format_of(release_path, &data).value_or(FileFormat::own_layout);
  if (format == FileFormat::hdf5 || (given ? *given != shape.layout : format != FileFormat::own_layout)) return {};
  const CarriedColumns& studied = carried_columns(runtime.ranks, data);
  const Checks in_data(shape, shape, studied);
  if (in_data.list.empty()) return {};
  const std::optional<TextDatabase> read = read_in_own_layout(runtime, data, release_path, release);
  if (!read) return {};
  const std::vector<Count> before = count_faults(runtime.ranks, *data.text, data.names, in_data);
  const std::vector<Count> after =
      count_faults(runtime.ranks, read->origin, ItemNames(release.dictionary, data.options.fold_case),
                   Checks(read->origin.shape, shape, studied));
  std::vector<CarriedFault> faults;
  for (std::size_t fault = 0; fault < after.size(); ++fault) {
    if (after[fault] > 0)
      faults.push_back({shape.columns[fault / 2].name, fault % 2 == 1, before[fault], after[fault]});
  }
  return faults;
}

}  // namespace ruleveil
