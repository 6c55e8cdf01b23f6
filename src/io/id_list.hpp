#pragma once

#include <string>
#include <string_view>

#include "ruleveil/itemset.hpp"

namespace ruleveil {

// The ids of rows, in one buffer: there may be one for each line of a file.
struct IdList {
  std::vector<Count> offsets = {0};
  std::vector<char> bytes;

  Count size() const { return Count(offsets.size()) - 1; }
  std::string_view operator[](Count place) const {
    return {bytes.data() + offsets[place], bytes.data() + offsets[place + 1]};
  }
  void append(std::string_view id) {
    bytes.insert(bytes.end(), id.begin(), id.end());
    offsets.push_back(Count(bytes.size()));
  }
  std::vector<std::string> strings() const;
};

// Stretches of adjacent rows that have one id.
struct IdRuns {
  IdList ids;
  std::vector<Count> offsets = {0};  // the first row of each, and then the number of rows
};

struct SortedId {
  std::uint64_t key = 0;           // used while sorting
  std::uint64_t place : 63 = 0;    // in the list
  std::uint64_t repeated : 1 = 0;  // whether the one before is equal
};

// The ids in the order of name_precedes, equal ones in the order of the list.
std::vector<SortedId> sort_ids(const IdList& ids);

}  // namespace ruleveil
