#include "hiding/impact_totals.hpp"

#include <algorithm>
#include <numeric>

namespace ruleveil {
namespace {

constexpr std::size_t greatest_watched = 10;

class Ranking {
 public:
  explicit Ranking(const std::vector<double>& totals) : totals_(totals), order_(totals.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, std::greater(), [&](Item item) { return totals[item]; });
  }

  ItemSpan greatest() const { return ItemSpan(order_).first(std::min(order_.size(), greatest_watched)); }
  Count place_of(Item item) const {
    const auto is_greater = [&](Item other) { return totals_[other] > totals_[item]; };
    return std::ranges::partition_point(order_, is_greater) - order_.begin() + 1;
  }

 private:
  const std::vector<double>& totals_;
  std::vector<Item> order_;
};

}  // namespace

Totals compare_totals(const Dictionary& names, const std::vector<double>& before, const std::vector<double>& after) {
  const Ranking in_data(before);
  const Ranking in_release(after);
  const auto total_of = [&](Item item) {
    return ItemTotal{names.name(item), before[item], after[item], in_data.place_of(item), in_release.place_of(item)};
  };
  Totals totals;
  for (Item item = 0; item < names.size(); ++item) {
    if (before[item] != after[item]) totals.moved.push_back(total_of(item));
  }
  std::ranges::stable_sort(totals.moved, std::greater(), [](const ItemTotal& total) {
    return std::pair(std::abs(total.change()), std::abs(total.after - total.before));
  });
  for (const Item item : in_data.greatest()) totals.greatest.push_back(total_of(item));
  for (const Item item : in_release.greatest()) {
    if (std::ranges::count(in_data.greatest(), item) == 0) totals.greatest.push_back(total_of(item));
  }
  return totals;
}

}  // namespace ruleveil
