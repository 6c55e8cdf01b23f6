#pragma once

#include <future>
#include <map>

#include "confidential/channel.hpp"
#include "confidential/mailbox.hpp"
#include "confidential/mined.hpp"
#include "confidential/rearranging.hpp"
#include "support/catch.hpp"
#include "support/examples.hpp"

namespace ruleveil::test {

// Owners as threads of one process.
class MemoryChannel : public confidential::Channel {
 public:
  MemoryChannel(std::deque<confidential::Mailbox>& mailboxes, int me)
      : Channel(std::vector<std::string>(mailboxes.size(), "an owner"), me), mailboxes_(mailboxes) {}

  void send_bytes(int to, std::string_view message) override {
    sent += message;
    mailboxes_[to].deliver(me(), {confidential::Frame::Kind::last_part, std::string(message)});
  }
  std::string receive_bytes(int from, std::size_t most_bytes) override {
    std::string message =
        mailboxes_[me()].take(from, std::chrono::steady_clock::now() + std::chrono::minutes(5)).value().bytes;
    require(message.size() <= most_bytes, from);
    return message;
  }

  std::string sent;  // everything, to anyone

 private:
  std::deque<confidential::Mailbox>& mailboxes_;
};

// What each owner makes of a protocol. If one throws, so do the others and this function.
template <class Protocol>
auto run_owners(int owners, const Protocol& protocol) {
  using Result = std::invoke_result_t<Protocol, MemoryChannel&>;
  std::deque<confidential::Mailbox> mailboxes;
  for (int owner = 0; owner < owners; ++owner) mailboxes.emplace_back(owners);
  const auto run = [&](int owner) {
    try {
      MemoryChannel channel(mailboxes, owner);
      return protocol(channel);
    } catch (const std::exception&) {
      for (confidential::Mailbox& mailbox : mailboxes) mailbox.fail(current_error());
      throw;
    }
  };
  std::vector<std::future<Result>> running(owners);
  for (int owner = 0; owner < owners; ++owner) running[owner] = std::async(std::launch::async, run, owner);
  std::vector<Result> results(owners);
  for (int owner = 0; owner < owners; ++owner) results[owner] = running[owner].get();
  return results;
}

// In the numbering of the letters, to compare with brute_force_itemsets.
inline std::map<Itemset, Count> itemsets_of(const confidential::Mined& mined) {
  std::map<Itemset, Count> itemsets;
  for (Count index = 0; index < mined.frequent.size(); ++index) {
    std::string letters;
    for (const Item item : mined.frequent[index]) letters += mined.dictionary.name(item);
    itemsets[items_of(letters)] = mined.frequent.counts[index];
  }
  return itemsets;
}

// This rank's share of the rows, with a dictionary of only the letters that occur.
inline Database compact_database(const Communicator& ranks, const Rows& rows) {
  const Database all = database_of(ranks, rows);
  std::vector<std::string> names;
  for (const Itemset& row : rows) {
    for (const Item item : row) names.push_back(all.dictionary.name(item));
  }
  const Dictionary used(names);
  return {used, confidential::renumbered(all.rows, numbers_in(used, all.dictionary.names()))};
}

inline confidential::Query at_count(Count min_count) { return {{.min_count = min_count}}; }

// Catch2 2 and 3 name their own matcher for this differently.
inline auto mentions(const std::string& words) {
  return Catch::Matchers::Predicate<std::string>(
      [words](const std::string& text) { return text.find(words) != std::string::npos; }, "mentions " + words);
}

}  // namespace ruleveil::test
