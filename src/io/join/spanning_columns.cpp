#include "io/join/spanning_columns.hpp"

#include <fmt/core.h>

#include <map>

#include "io/carried_check.hpp"
#include "io/join/joined_sample.hpp"
#include "io/text/item_signs.hpp"
#include "io/text/totals.hpp"

// Each part is written by itself, so a column that follows from the lines of several cannot be brought up to date.
namespace ruleveil::join {
namespace {

using Transactions = std::vector<text::Transaction>;

constexpr Count least_numbered_orders = 10;
constexpr double least_numbered_share = 0.9;

// The carried columns other than ids.
std::vector<std::size_t> studied_columns(const Part& part) {
  const text::Shape& shape = part.origin->text->shape;
  std::vector<std::size_t> numbers;
  for (std::size_t number = 0; number < shape.columns.size(); ++number) {
    if (shape.columns[number].role == text::Role::carried && !shape.is_id(number)) numbers.push_back(number);
  }
  return numbers;
}

void check_part_alone(Runtime& runtime, const LoadedDatabase& data, const Part& part, ItemSpan items) {
  const Dictionary& names = part.origin->names.dictionary();
  Itemset own;
  for (const Item item : items) {
    if (const auto number = names.find(data.database.dictionary.name(item))) own.push_back(*number);
  }
  LoadedDatabase alone{.origin = part.origin};
  alone.database.dictionary = names;
  if (data.database.is_table()) alone.database.columns = part.origin->text->columns;
  Progress silence;
  Runtime quiet(runtime.ranks, silence);
  check_carried_columns(quiet, alone, own);
  for (const std::string& note : quiet.progress.notes())
    runtime.progress.note(fmt::format("{} (in {})", note, part.path));
}

// Those that the part shares with another. Only these tell its own totals from those of the whole.
Transactions shared_transactions(const JoinedSample& sample, std::size_t part) {
  Transactions shared;
  for (const JoinedSample::Pieces& pieces : sample.transactions()) {
    const auto holders = std::ranges::count_if(pieces, [](const text::Transaction& lines) { return !lines.empty(); });
    if (holders > 1 && !pieces[part].empty()) shared.push_back(sample.whole(pieces, part));
  }
  return shared;
}

// Whether the lines of nearly every order rise by one and the same step, once they are sorted.
bool numbers_lines(const Transactions& orders, std::size_t column, const text::AmountStyle& style) {
  std::map<double, Count> orders_of_step;
  for (const text::Transaction& order : orders) {
    std::vector<double> numbers;
    for (const text::Line& line : order) {
      if (const auto number = text::amount_in(line.cells[column].text, style)) numbers.push_back(*number);
    }
    if (numbers.size() < order.size()) continue;
    std::ranges::sort(numbers);
    const double step = numbers[1] - numbers[0];
    const auto is_gap = [&](double one, double next) { return next - one != step; };
    if (step > 0 && std::ranges::adjacent_find(numbers, is_gap) == numbers.end()) ++orders_of_step[step];
  }
  const double least = std::max(double(least_numbered_orders), least_numbered_share * double(orders.size()));
  return std::ranges::any_of(orders_of_step, [&](const auto& entry) { return double(entry.second) >= least; });
}

// The names of a part's columns that would show an edit to a recipient who has the other parts too.
std::vector<std::string> telling_columns(const Communicator& ranks, const LoadedDatabase& data,
                                         const JoinedSample& sample, std::size_t part, ItemSpan items) {
  const Origin& origin = *data.origin->parts[part].origin;
  const text::Shape& shape = origin.text->shape;
  const text::CarriedColumns& own = carried_columns(ranks, origin);
  text::CarriedColumns joined;
  for (const text::CarriedColumn& column : sample.carried())
    joined.push_back({column.scope, "", column.names_line, column.amount});
  const std::vector<std::size_t> numbers = studied_columns(data.origin->parts[part]);
  std::vector<std::size_t> places;
  for (const std::size_t number : numbers) {
    places.push_back(sample.place_of(part, number));
    joined[places.back()].scope = own[number].scope;
    joined[places.back()].amount = own[number].amount;
  }
  const Transactions transactions = numbers.empty() ? Transactions() : shared_transactions(sample, part);
  if (transactions.empty()) return {};
  text::find_formulas(sample.shape(), transactions, places, joined);
  // A table's columns are compared pair by pair instead.
  if (!data.database.is_table()) text::find_item_signs(sample.shape(), transactions, places, joined);
  std::vector<std::string> names;
  for (const std::size_t number : numbers) {
    const std::size_t place = sample.place_of(part, number);
    const text::CarriedColumn& column = joined[place];
    const bool follows_items = column.shows_any_edit || without(items, column.shown_items).size() < items.size();
    const bool counts =
        column.scope == text::Scope::line && column.amount && numbers_lines(transactions, place, *column.amount);
    if (column.formula || counts || (follows_items && !own[number].formula))
      names.push_back(shape.columns[number].name);
  }
  return names;
}

}  // namespace

void check_carried_in_parts(Runtime& runtime, const LoadedDatabase& data, ItemSpan items) {
  const std::vector<Part>& parts = data.origin->parts;
  for (const Part& part : parts) check_part_alone(runtime, data, part, items);
  if (items.empty() || std::ranges::all_of(parts, [](const Part& part) { return studied_columns(part).empty(); }))
    return;
  const JoinedSample sample(runtime.ranks, *data.origin);
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const std::vector<std::string> names = telling_columns(runtime.ranks, data, sample, part, items);
    if (names.empty()) continue;
    throw input_error(
        fmt::format("the column {} of {} follows from the items of several parts, and would show the edits; leave it "
                    "out of the release with --ignore {}",
                    text::shown(names.front()), parts[part].path, text::as_argument(names.front())));
  }
}

}  // namespace ruleveil::join
