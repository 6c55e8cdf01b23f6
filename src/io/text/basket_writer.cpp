#include "io/text/basket_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/text/batches.hpp"
#include "io/text/dat_parser.hpp"
#include "io/text/encoding.hpp"
#include "io/text/shape.hpp"

namespace ruleveil::text {
namespace {

constexpr Count items_a_batch = 1 << 16;

bool fits_dat(const std::string& name) {
  return name.find_first_of(" \t\r\n") == nowhere && dat_dialect().comment_marks.find(name.front()) == nowhere;
}

bool is_formula(const std::string& name) {
  return std::string_view("=+-@").find(name.front()) != nowhere && name.find_first_not_of("0123456789.", 1) != nowhere;
}

// A space in front keeps a spreadsheet from running a name as a formula, and reading trims it. Quotes keep a name
// from being taken for a separator or for a missing value.
std::string csv_cell(const std::string& name) {
  if (is_formula(name)) return in_quotes(' ' + name);
  const bool missing = std::find(usual_missing.begin(), usual_missing.end(), name) != usual_missing.end();
  return missing || name.find_first_of(",;|\t\"\r\n") != nowhere ? in_quotes(name) : name;
}

}  // namespace

void check_baskets(const Communicator& ranks, const std::string& path, const Database& database, char separator) {
  ranks.agree([&] {
    const Partition& rows = database.rows;
    const auto empty = std::adjacent_find(rows.offsets.begin(), rows.offsets.end());
    if (empty != rows.offsets.end()) {
      throw input_error(fmt::format("{} cannot carry transaction {}, which is empty and would be skipped; write .h5",
                                    path, rows.first_row + (empty - rows.offsets.begin()) + 1));
    }
    for (const std::string& name : database.dictionary.names()) {
      if (name.empty() || decode_name(name, utf8) != name) {
        throw input_error(fmt::format("{} cannot carry the item {} as it is spelled; write .h5", path, shown(name)));
      }
      if (separator != ' ' || fits_dat(name)) continue;
      throw input_error(
          fmt::format("{} cannot carry the item {}, as a name in .dat has no space and does not start "
                      "with #, % or @; write .csv or .h5",
                      path, shown(name)));
    }
  });
}

void write_baskets(Runtime& runtime, StagedFile& file, const Database& database, char separator) {
  check_baskets(runtime.ranks, file.path(), database, separator);
  std::vector<std::string> cells = database.dictionary.names();
  for (std::string& cell : cells) cell = (separator == ' ' ? cell : csv_cell(cell)) + separator;
  const Partition& rows = database.rows;
  const auto first_row = [&](Count batch) {
    return std::lower_bound(rows.offsets.begin(), rows.offsets.end() - 1, batch * items_a_batch) - rows.offsets.begin();
  };
  const Count batches = (Count(rows.items.size()) + items_a_batch - 1) / items_a_batch;
  const auto format = [&](Count batch, int, std::string& text) {
    for (Count row = first_row(batch), end = first_row(batch + 1); row < end; ++row) {
      for (const Item item : rows[row]) text += cells[item];
      text.back() = '\n';
    }
  };
  write_batches(runtime, file, batches, format, std::ssize(rows.items));
}

}  // namespace ruleveil::text
