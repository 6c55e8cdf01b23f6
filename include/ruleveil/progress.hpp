#pragma once

#include <string_view>

#include "ruleveil/itemset.hpp"

namespace ruleveil {

// How the library tells its caller what it is doing. This base class ignores everything. It is called on every
// rank, outside threaded regions, and is never given a secret.
class Progress {
 public:
  virtual ~Progress() = default;
  virtual void begin(std::string_view /*phase*/) {}
  virtual void advance(Count /*done*/, Count /*total*/) {}
  virtual void note(std::string_view /*text*/) {}
};

}  // namespace ruleveil
