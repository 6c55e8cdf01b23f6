#include "io/item_amounts.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>

#include "io/origin.hpp"
#include "io/release_reader.hpp"
#include "io/rereading.hpp"
#include "io/text/amounts.hpp"
#include "io/text/row_walker.hpp"
#include "parallel/sums.hpp"
#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

// Sums are kept in whole units and millionths, so that they do not depend on the order of adding.
constexpr Count millionths = 1'000'000;
constexpr double greatest_amount = 1e12;

std::vector<std::size_t> factors_of(const std::string& expression, const text::Shape& shape) {
  std::vector<std::string> names = {expression};
  if (text::column_named(shape.columns, expression) == text::no_column)
    boost::algorithm::split(names, expression, boost::algorithm::is_any_of("*"));
  std::vector<std::size_t> columns;
  columns.reserve(names.size());
  for (const std::string& name : names) {
    columns.push_back(
        text::required_column(shape.columns, boost::algorithm::trim_copy(name), "--value", shape.file.name));
  }
  return columns;
}

double amount_of(const text::Record& record, const std::vector<std::size_t>& factors, const text::Shape& shape,
                 const std::string& file_name) {
  const auto refusal = [&](const std::string& fault) {
    return input_error(
        fmt::format("{}: {}; correct it, or give another --value", text::place_of(file_name, record.line), fault));
  };
  double product = 1;
  for (const std::size_t factor : factors) {
    if (factor >= record.cells.size() || shape.is_missing(record.cells[factor])) return 0;
    const text::Cell& cell = record.cells[factor];
    const text::Column& column = shape.columns[factor];
    const auto style = text::learn_amount_style({&cell, 1}, column.decimal_mark, shape.dialect.separator);
    if (!style)
      throw refusal(fmt::format("{} in the column {} is no amount", text::shown(cell.text), text::shown(column.name)));
    product *= *text::amount_in(cell.text, *style);
  }
  if (!(std::abs(product) <= greatest_amount)) throw refusal(fmt::format("the value is over {}", greatest_amount));
  return product;
}

ItemAmounts sum_amounts(const Communicator& ranks, const text::TextOrigin& origin, const text::ItemNames& names,
                        const std::vector<std::size_t>& factors) {
  const std::size_t items = names.dictionary().size();
  std::vector<std::vector<Count>> by_thread(thread_count(), std::vector<Count>(2 * (items + 1)));
  ranks.agree([&] {
    std::deque<text::RowWalker> walkers;
    for (int thread = 0; thread < thread_count(); ++thread) walkers.emplace_back(origin, names);
    parallel_for(origin.share.block_count(), [&](Count block, int thread) {
      text::RowWalker& walker = walkers[thread];
      Itemset held;
      for (walker.open(block); walker.next_row();) {
        held.assign(1, Item(items));
        for (const text::FoundItem& found : walker.items()) held.push_back(found.item);
        normalize(held);
        const double amount = amount_of(walker.record(), factors, origin.shape, origin.share.file_name(block));
        const Count exact = std::llround(amount * millionths);
        for (const std::size_t item : held) {
          by_thread[thread][2 * item] += exact / millionths;
          by_thread[thread][2 * item + 1] += exact % millionths;
        }
      }
    });
  });
  const std::vector<Count> sums = sum_over_threads_and_ranks(ranks, std::move(by_thread));
  const auto sum_of = [&](std::size_t item) {
    return double(__int128_t(sums[2 * item]) * millionths + sums[2 * item + 1]) / millionths;
  };
  ItemAmounts amounts{.total = sum_of(items),
                      .is_by_line = origin.shape.layout == Layout::order_lines && origin.shape.lists.split == no_split};
  for (Item item = 0; item < items; ++item) amounts.of_item[names.dictionary().name(item)] = sum_of(item);
  return amounts;
}

// Parts have different items.
void add_part(ItemAmounts part, ItemAmounts& whole) {
  whole.of_item.merge(part.of_item);
  whole.total += part.total;
  whole.is_by_line = part.is_by_line;
}

ItemAmounts amounts_in_parts(Runtime& runtime, const Origin& origin, const std::string& expression) {
  if (origin.first_file().text->shape.layout != Layout::order_lines)
    throw input_error("with --join, --value is for order lines; drop it");
  ItemAmounts amounts;
  for (const Part& part : origin.parts) add_part(amounts_in_data(runtime, *part.origin, expression), amounts);
  return amounts;
}

}  // namespace

ItemAmounts amounts_in_data(Runtime& runtime, const Origin& origin, const std::string& expression) {
  if (!origin.parts.empty()) return amounts_in_parts(runtime, origin, expression);
  if (!origin.text || origin.text->shape.columns.empty())
    throw input_error("--value names a column of a text file, and the data has none; drop it");
  return sum_amounts(runtime.ranks, *origin.text, origin.names, factors_of(expression, origin.text->shape));
}

std::optional<ItemAmounts> amounts_in_release(Runtime& runtime, const std::string& path, const Origin& origin,
                                              const std::string& expression, Count rows) {
  if (format_of(path, &origin) != FileFormat::own_layout || !can_read_twice(runtime.ranks, path)) return std::nullopt;
  const text::Shape& shape = origin.text->shape;
  ReadOptions options = own_release_options(origin);
  if (options.release.separator) options.separator = options.release.separator;
  if (!options.release.encoding.empty()) options.encoding = options.release.encoding;
  try {
    const text::TextFile file = text::open_text(runtime.ranks, path, options);
    const text::TextDatabase release = text::read_text(
        runtime, text::find_shape(runtime.ranks, {file}, options, &shape), options.fold_case, &origin.names);
    if (release.database.rows.total_rows != rows) return std::nullopt;
    const text::ItemNames names(release.database.dictionary, options.fold_case);
    return sum_amounts(runtime.ranks, release.origin, names, factors_of(expression, release.origin.shape));
  } catch (const Error& error) {
    // It has been read as a release, so it has another layout, or the columns were left out or hold ranges now.
    if (error.status() != ExitStatus::bad_input) throw;
    return std::nullopt;
  }
}

std::optional<ItemAmounts> amounts_in_released_parts(Runtime& runtime, std::span<const std::string> paths,
                                                     const Origin& origin, const std::string& expression) {
  ItemAmounts amounts;
  for (std::size_t number = 0; number < paths.size(); ++number) {
    const Part& part = origin.parts[number];
    auto own = amounts_in_release(runtime, paths[number], *part.origin, expression, part.rows.total_rows);
    if (!own) return std::nullopt;
    add_part(std::move(*own), amounts);
  }
  return amounts;
}

}  // namespace ruleveil
