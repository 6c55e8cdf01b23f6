#include "io/item_finder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/notation.hpp"
#include "io/text/encoding.hpp"
#include "io/text/records.hpp"
#include "ruleveil/error.hpp"

namespace ruleveil {
namespace {

constexpr std::size_t most_offers = 3;
constexpr std::size_t longest_compared = 80;

// As a rule would spell it, unless that would put control characters or a flood into a message.
std::string spelled(std::string_view name) {
  const bool has_control = std::ranges::any_of(name, [](unsigned char byte) { return byte < ' '; });
  return has_control || name.size() > longest_compared ? text::shown(name) : typed_name(name);
}

std::size_t edit_distance(std::string_view first, std::string_view second) {
  std::vector<std::size_t> row(second.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : first) {
    std::size_t diagonal = row[0]++;
    for (std::size_t place = 1; place < row.size(); ++place) {
      const std::size_t best = std::min({row[place] + 1, row[place - 1] + 1, diagonal + (letter != second[place - 1])});
      diagonal = std::exchange(row[place], best);
    }
  }
  return row.back();
}

// A name that holds the typed one, as `whole milk` holds `milk`, counts as one slip away at most.
std::size_t remoteness(std::string_view typed, std::string_view name) {
  const std::size_t distance = edit_distance(typed.substr(0, longest_compared), name.substr(0, longest_compared));
  const bool is_part = typed.size() > 2 && name.find(typed) != std::string_view::npos;
  return is_part ? std::min<std::size_t>(distance, 1) : distance;
}

}  // namespace

ItemFinder::ItemFinder(const Dictionary& dictionary, bool fold_case, std::span<const std::string> labels)
    : dictionary_(dictionary), fold_case_(fold_case), labels_(labels) {
  for (Item item = 0; fold_case && item < dictionary.size(); ++item) {
    by_folded_name_.emplace(text::folded(dictionary.name(item)), item);
  }
  for (Item item = 0; item < labels.size(); ++item) {
    if (!labels[item].empty()) by_label_[key_of(labels[item])].push_back(item);
  }
}

// The readers of text compose accents and trim blanks.
std::string ItemFinder::key_of(std::string_view name) const {
  const std::string tidy = text::decode_leniently(name, text::utf8);
  return fold_case_ ? text::folded(tidy) : tidy;
}

Itemset ItemFinder::matches(std::string_view name) const {
  const std::string key = key_of(name);
  std::optional<Item> named = dictionary_.find(name);
  if (!named && !fold_case_) named = dictionary_.find(key);
  if (const auto entry = by_folded_name_.find(key); !named && entry != by_folded_name_.end()) named = entry->second;
  Itemset items = named ? Itemset{*named} : Itemset();
  const auto labelled = by_label_.find(key);
  return labelled == by_label_.end() ? items : united(items, labelled->second);
}

std::optional<Item> ItemFinder::find(std::string_view name) const {
  const Itemset items = matches(name);
  if (items.size() < 2) return items.empty() ? std::nullopt : std::optional(items.front());
  throw input_error(fmt::format(
      "{} is a label, and could mean the item {} or {}; name the item in another way, or give --labels none",
      spelled(name), spelled(dictionary_.name(items[0])), spelled(dictionary_.name(items[1]))));
}

Itemset ItemFinder::values_of(std::string_view name) const {
  if (!name.ends_with("=*")) return {};
  const std::string start = key_of(name.substr(0, name.size() - 1));
  const std::string folded_start = text::folded(start);
  Itemset as_spelled;
  Itemset in_any_case;
  for (Item item = 0; item < dictionary_.size(); ++item) {
    if (dictionary_.name(item).starts_with(start)) as_spelled.push_back(item);
    if (as_spelled.empty() && text::folded(dictionary_.name(item)).starts_with(folded_start))
      in_any_case.push_back(item);
  }
  return as_spelled.empty() ? in_any_case : as_spelled;
}

std::string ItemFinder::complaint(std::string_view name) const {
  struct Offer {
    std::size_t remoteness = 0;
    Item item = 0;
    bool by_label = false;
    auto operator<=>(const Offer&) const = default;
  };
  const std::string typed = text::folded(name);
  std::vector<Offer> offers;
  for (Item item = 0; item < dictionary_.size(); ++item) {
    offers.push_back({remoteness(typed, text::folded(dictionary_.name(item))), item});
    if (item < labels_.size() && !labels_[item].empty())
      offers.push_back({remoteness(typed, text::folded(labels_[item])), item, true});
  }
  std::ranges::sort(offers);
  std::string nearest;
  for (const Offer& offer : std::span(offers).first(std::min(offers.size(), most_offers))) {
    if (offer.remoteness > offers.front().remoteness) break;
    const std::string item = spelled(dictionary_.name(offer.item));
    nearest += (nearest.empty() ? "" : " or ") +
               (offer.by_label ? fmt::format("{} ({})", spelled(labels_[offer.item]), item) : item);
  }
  return fmt::format("the data has no item {}{}", spelled(name),
                     nearest.empty() ? "" : "; did you mean " + nearest + "?");
}

Itemset ItemFinder::require(const std::vector<std::string>& names, std::string_view option) const {
  Itemset items;
  for (const std::string& name : names) {
    const auto item = find(name);
    if (!item) throw input_error(fmt::format("{}: {}", option, complaint(name)));
    items.push_back(*item);
  }
  normalize(items);
  return items;
}

}  // namespace ruleveil
