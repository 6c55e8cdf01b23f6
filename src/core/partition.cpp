#include "ruleveil/partition.hpp"

namespace ruleveil {

void Partition::append(ItemSpan row) {
  items.insert(items.end(), row.begin(), row.end());
  offsets.push_back(Count(items.size()));
}

}  // namespace ruleveil
