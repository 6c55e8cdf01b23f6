#include "workflow/release_matcher.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "hiding/secret_rules.hpp"
#include "io/delivery_text.hpp"

// A release may have been made with other secrets and options, so no single edit is ruled out. But edits are few and
// keep to some items, while the wrong row has both lost and gained others, and so have most of the rows after it.
namespace ruleveil {
namespace {

constexpr Count sampled_rows = 512;

// Finds the row from which over a quarter of the rest are odd, and at least three.
class Shift {
 public:
  void add(Count row, bool is_odd) {
    if (is_odd && (start_ == no_row || score_ < score_before_start_)) {
      start_ = row;
      score_before_start_ = score_;
    }
    score_ += is_odd ? weight_of_odd_row : -1;
  }

  // The local row, or no_row on the other ranks and if there is none. Collective.
  Count start(const Communicator& ranks) const {
    const Count from_start = ranks.sum(score_) - ranks.sum_before(score_) - score_before_start_;
    const Count own = start_ == no_row ? 0 : from_start;
    return own == ranks.maximum(own) && own >= least_score ? start_ : no_row;
  }

 private:
  static constexpr Count weight_of_odd_row = 3;
  static constexpr Count least_score = 7;

  Count score_ = 0;
  Count start_ = no_row;
  Count score_before_start_ = 0;
};

Error misfit_error(const std::string& path, const std::string& cause) {
  return input_error(fmt::format(
      "{} cannot be a release of this data: {}. The data must hold all the true rows so far, as they were when they "
      "were sent, and the releases must be given oldest first",
      path, cause));
}

// An item that the data lacks is no_item, and so comes last.
Itemset in_data_items(ItemSpan row, std::span<const Item> numbers) {
  Itemset items(row.size());
  std::ranges::transform(row, items.begin(), [&](Item item) { return numbers[item]; });
  normalize(items);
  return items;
}

}  // namespace

ReleaseMatcher::ReleaseMatcher(const Communicator& ranks, const LoadedDatabase& data,
                               std::span<const RulePattern> secrets, NewItems new_items)
    : ranks_(ranks), data_(data), new_items_(new_items), is_named_(data.database.dictionary.size()) {
  const Columns& columns = data.database.columns;
  std::vector<bool> is_named_column(columns.names.size());
  for (const RulePattern& secret : secrets) {
    has_open_secret_ = has_open_secret_ || !has_two_sides(secret);
    for (const Item item : secret.named.whole()) {
      is_named_[item] = true;
      if (data.database.is_table()) is_named_column[columns.of_item[item]] = true;
    }
  }
  for (Item item = 0; item < columns.of_item.size(); ++item) is_named_[item] = is_named_column[columns.of_item[item]];
  if (releases_ids(*data.origin) && index_.emplace(ranks, data.ids).has_repeats()) index_.reset();
}

std::optional<std::vector<Count>> ReleaseMatcher::rows_of(const std::optional<IdList>& ids) const {
  return index_ && ids ? std::optional(index_->rows_of(*ids)) : std::nullopt;
}

std::string ReleaseMatcher::name_by_id(std::string_view id) const {
  std::string cells(id);
  std::ranges::replace(cells, '\0', ',');
  const bool is_order = data_.origin->text->shape.layout == Layout::order_lines;
  return fmt::format("the {} {}", is_order ? "order" : "row", text::shown(cells));
}

std::optional<std::string> ReleaseMatcher::first_row(const std::function<bool(Count)>& applies,
                                                     const PlacedRows* release) const {
  const Partition& rows = data_.database.rows;
  Count row = 0;
  while (row < rows.size() && !applies(row)) ++row;
  const int holder = int(ranks_.minimum(row < rows.size() ? ranks_.rank() : ranks_.size()));
  if (holder == ranks_.size()) return std::nullopt;
  std::string name;
  if (holder == ranks_.rank()) {
    const Count number = release != nullptr ? release->sources[row] : rows.first_row + row;
    name = index_ ? name_by_id(data_.ids[row]) : "row " + grouped_digits(number + 1);
  }
  ranks_.broadcast(name, holder);
  return name;
}

Count ReleaseMatcher::count_unnamed(ItemSpan items) const {
  return std::ranges::count_if(items, [&](Item item) { return item == no_item || !is_named_[item]; });
}

// The start at which the release's first rows have most in common with the data's. Of equally good ones, it is the
// first from which the release adds rows and stays within the data.
Count ReleaseMatcher::choose_start(const Partition& release, std::span<const Item> numbers) const {
  const Partition& data = data_.database.rows;
  ByteWriter own;
  for (Count row = 0; row < std::min(release.size(), sampled_rows - release.first_row); ++row)
    own.put(in_data_items(release[row], numbers));
  const std::string sample = ranks_.all_gather(own.bytes());
  std::vector<Count> scores(starts_.size());
  Count position = 0;
  for (ByteReader reader(sample, "a message"); !reader.at_end(); ++position) {
    const auto items = reader.get<Itemset>();
    for (std::size_t start = 0; start < starts_.size(); ++start) {
      const Count row = starts_[start] + position - data.first_row;
      if (row < 0 || row >= data.size()) continue;
      const Count gained = std::ssize(without(items, data[row]));
      scores[start] += std::ssize(items) - 2 * gained - std::ssize(without(data[row], items));
    }
  }
  ranks_.sum(scores);
  const auto merit = [&](std::size_t start) {
    const Count end = starts_[start] + release.total_rows;
    return std::tuple(starts_[start]<data.total_rows, scores[start], end <= data.total_rows, end> starts_.back());
  };
  std::size_t best = 0;
  for (std::size_t start = 1; start < starts_.size(); ++start) best = merit(start) > merit(best) ? start : best;
  return starts_[best];
}

void ReleaseMatcher::require_fit(const std::string& path, const PlacedRows& placed,
                                 std::span<const Item> numbers) const {
  const Partition& data = data_.database.rows;
  Count first_wrong = no_row;
  bool has_new_item = false;
  Shift of_unlike_rows;
  Shift of_changed_rows;  // proves less, but finds the first row more nearly
  for (Count row = 0; row < data.size(); ++row) {
    if (!placed.has(row)) continue;
    const Itemset items = in_data_items(placed.rows[row], numbers);
    const Itemset gained = without(items, data[row]);
    const Count kept = std::ssize(items) - std::ssize(gained);
    const Count lost = count_unnamed(gained) == 0 ? 0 : count_unnamed(without(data[row], items));
    const Count exchanged = lost == 0 ? 0 : lost + count_unnamed(gained);
    const bool is_new = new_items_ == NewItems::are_refused && contains(gained, no_item);
    const bool is_other_row = !has_open_secret_ && new_items_ == NewItems::are_refused && exchanged > 2 * kept;
    if (first_wrong == no_row && (is_new || is_other_row)) {
      first_wrong = row;
      has_new_item = is_new;
    }
    of_unlike_rows.add(row, (has_open_secret_ ? 1 : 2) * exchanged > kept);
    of_changed_rows.add(row, exchanged > 0);
  }
  const Count first_shifted =
      ranks_.any(of_unlike_rows.start(ranks_) != no_row) ? of_changed_rows.start(ranks_) : no_row;
  const auto name = first_row([&](Count row) { return row == first_wrong || row == first_shifted; }, &placed);
  ranks_.agree([&] {
    if (!name || (first_wrong == no_row && first_shifted == no_row)) return;
    const bool is_new_item_first = has_new_item && (first_shifted == no_row || first_wrong <= first_shifted);
    throw misfit_error(path,
                       *name + (is_new_item_first ? " has an item that the data lacks" : " is unlike the data's"));
  });
}

PlacedRows ReleaseMatcher::match(const std::string& path, const Database& release, const std::optional<IdList>& ids) {
  const Partition& data = data_.database.rows;
  const std::vector<Item> numbers = numbers_in(data_.database.dictionary, release.dictionary.names());
  const std::optional<std::vector<Count>> by_id = rows_of(ids);
  const Count start = by_id ? 0 : choose_start(release.rows, numbers);
  std::vector<Count> targets = by_id.value_or(std::vector<Count>(release.rows.size()));
  if (!by_id) std::iota(targets.begin(), targets.end(), start + release.rows.first_row);
  std::ranges::replace_if(
      targets, [&](Count target) { return target >= data.total_rows; }, no_row);
  PlacedRows placed = place_rows(ranks_, release.rows, targets, range_of(data));
  require_fit(path, placed, numbers);
  ranks_.agree([&] {
    for (Count row = 0; row < release.rows.size(); ++row) {
      const Count number = release.rows.first_row + row;
      if (targets[row] != no_row && number != placed.repeated) continue;
      const std::string name = by_id ? name_by_id((*ids)[row]) : "row " + grouped_digits(number + 1);
      throw misfit_error(path, name + (targets[row] != no_row ? " is there twice"
                                       : by_id                ? " is not in the data"
                                                              : " lies beyond the data's last"));
    }
  });
  const Count end = ranks_.maximum(targets.empty() ? 0 : std::ranges::max(targets) + 1);
  if (end > starts_.back()) starts_.push_back(end);
  return placed;
}

}  // namespace ruleveil
