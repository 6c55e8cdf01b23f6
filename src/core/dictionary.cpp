#include "ruleveil/dictionary.hpp"

#include <algorithm>

#include "core/spelling.hpp"

namespace ruleveil {
namespace {

// Whole numbers come first, and the shorter of them before the longer.
struct NameOrder {
  std::size_t digits = 0;
  std::uint64_t first_bytes = 0;  // these settle most comparisons
  std::string_view name;

  auto operator<=>(const NameOrder&) const = default;
};

NameOrder order_of_name(std::string_view name) {
  NameOrder order{is_whole_number(name) ? name.size() : std::string_view::npos, 0, name};
  for (std::size_t place = 0; place < sizeof order.first_bytes; ++place) {
    order.first_bytes = order.first_bytes << 8 | (place < name.size() ? std::uint8_t(name[place]) : 0);
  }
  return order;
}

}  // namespace

bool name_precedes(std::string_view first, std::string_view second) {
  return order_of_name(first) < order_of_name(second);
}

Dictionary::Dictionary(std::vector<std::string> names) {
  std::vector<NameOrder> order(names.size());
  std::ranges::transform(names, order.begin(), order_of_name);
  if (!std::ranges::is_sorted(order)) std::ranges::sort(order);
  order.erase(std::ranges::unique(order).begin(), order.end());
  names_.reserve(order.size());
  for (const NameOrder& next : order) names_.emplace_back(next.name);
}

std::optional<Item> Dictionary::find(std::string_view name) const {
  const auto place = std::ranges::lower_bound(names_, order_of_name(name), {}, order_of_name);
  if (place == names_.end() || *place != name) return std::nullopt;
  return Item(place - names_.begin());
}

}  // namespace ruleveil
