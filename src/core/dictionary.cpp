#include "ruleveil/dictionary.hpp"

#include <algorithm>

#include "core/spelling.hpp"

namespace ruleveil {
bool name_precedes(std::string_view first, std::string_view second) {
  const bool number = is_whole_number(first);
  if (number != is_whole_number(second)) return number;
  if (number && first.size() != second.size()) return first.size() < second.size();
  return first < second;
}

Dictionary::Dictionary(std::vector<std::string> names) : names_(std::move(names)) {
  if (!std::is_sorted(names_.begin(), names_.end(), name_precedes)) {
    std::sort(names_.begin(), names_.end(), name_precedes);
  }
  names_.erase(std::unique(names_.begin(), names_.end()), names_.end());
}

std::optional<Item> Dictionary::find(std::string_view name) const {
  const auto place = std::lower_bound(names_.begin(), names_.end(), name, name_precedes);
  if (place == names_.end() || *place != name) return std::nullopt;
  return Item(place - names_.begin());
}

}  // namespace ruleveil
