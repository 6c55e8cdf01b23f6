#include "ruleveil/impact.hpp"

#include <algorithm>
#include <iterator>

namespace ruleveil {

double ItemTotal::change() const {
  if (before != 0) return (after - before) / std::abs(before);
  return after == 0 ? 0 : std::copysign(1.0, after);
}

std::vector<ItemTotal> Totals::displaced() const {
  std::vector<ItemTotal> found;
  std::ranges::copy_if(greatest, std::back_inserter(found),
                       [](const ItemTotal& total) { return total.place_before != total.place_after; });
  return found;
}

Count Impact::side_effects_of(Count line) const {
  Count total = 0;
  for (const SecretCost& cost : costs) total += cost.line == line ? cost.side_effects : 0;
  return total;
}

}  // namespace ruleveil
