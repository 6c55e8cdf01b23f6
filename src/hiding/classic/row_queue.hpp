#pragma once

#include <array>
#include <functional>

#include "hiding/classic/draft.hpp"

// Choosing among the rows of all ranks by one global order: the least key, then the lowest row number.
namespace ruleveil::classic {

using RowKey = std::array<Count, 3>;

// A row's key, or nothing for a row that will not do. Threads call it. `number` is global.
using Ranking = std::function<std::optional<RowKey>(ItemSpan row, Count number)>;

struct Place {
  RowKey key{};
  Count number = 0;

  std::strong_ordering operator<=>(const Place&) const = default;
};

struct Nominee {
  Place place;
  SharedRow row;
};

// Each rank keeps its own rows in order, and only the best few travel. A row that once has no key is gone for good.
class RowQueue {
 public:
  static constexpr Count largest_batch = 2048;

  RowQueue(const Draft& draft, Ranking ranking);

  // The rows that have a key, over all ranks. Collective.
  Count size() const;
  // The first rows in order, at most `limit` and largest_batch. They stay in the queue. Since the last call, keys may
  // have grown, and those of the rows then returned may have changed in any way. Collective.
  std::vector<Nominee> best(Count limit);
  // Lets any key have changed in any way.
  void rerank();

  // Edits the first row in order until `done`, and returns false if the rows run out before. An edit may change the
  // key of its own row in any way, but must not lessen another's. The answer is that of choosing one row at a time,
  // for two gathers a batch. The ranking is also asked about other ranks' rows. Collective.
  bool edit_until(const std::function<void(SharedRow&)>& edit, const std::function<bool()>& done);

 private:
  std::optional<Place> place_of(Count number) const;
  void rank_all(Count rows, const std::function<Count(Count)>& number_of);
  void nominate(Count limit);

  const Draft& draft_;
  Ranking ranking_;
  std::vector<Place> heap_;
  std::vector<Place> nominated_;
};

}  // namespace ruleveil::classic
