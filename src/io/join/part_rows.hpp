#pragma once

#include "parallel/row_owners.hpp"
#include "parallel/send_rows.hpp"

namespace ruleveil::join {

// One word has a bit for each part.
using PartSet = std::uint32_t;
inline constexpr std::size_t most_parts = 32;

inline constexpr Count no_row = -1;

// Where the joined rows of this rank are in one part, whose own rows the ranks hold in another order.
struct PartRows {
  Count first_row = 0;  // these three of the part's own rows
  Count local_rows = 0;
  Count total_rows = 0;
  std::vector<Count> of_joined;  // by local joined row: a global row of the part, or no_row
};

// Brings `row_at(row)`, for the part's local rows, to the joined rows. Those that the part lacks get nothing.
// Collective.
template <class Value, class RowAt>
ArrivedRows<Value> fetch_rows(const Communicator& ranks, const PartRows& part, const RowAt& row_at) {
  const RowOwners owners(ranks, part.first_row);
  std::vector<std::vector<Count>> requests(ranks.size());
  for (const Count row : part.of_joined) {
    if (row != no_row) requests[owners.of(row)].push_back(row);
  }
  requests = ranks.exchange(std::move(requests));
  std::vector<Count> wanted;
  std::vector<int> askers;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    wanted.insert(wanted.end(), requests[rank].begin(), requests[rank].end());
    askers.resize(wanted.size(), rank);
  }
  const auto answers = send_rows<Value>(
      ranks, Count(wanted.size()), [&](Count request) { return askers[request]; },
      [&](Count request) { return row_at(wanted[request] - part.first_row); });
  std::vector<Count> next_answer = answers.first_of_sender;
  ArrivedRows<Value> joined;
  for (const Count row : part.of_joined) {
    const auto values = row == no_row ? std::span<const Value>() : answers[next_answer[owners.of(row)]++];
    joined.values.insert(joined.values.end(), values.begin(), values.end());
    joined.offsets.push_back(Count(joined.values.size()));
  }
  return joined;
}

}  // namespace ruleveil::join
