#include "confidential/outsourcing.hpp"

#include <algorithm>

#include "confidential/decoding.hpp"
#include "owners.hpp"
#include "support/world.hpp"

namespace ruleveil::test {
namespace {

using namespace confidential;

const Rows worked_example = rows_of("ab ab abd ae a ad bc cd cf be");

// The server's rows, in the key's items.
Rows decoded(const OutsourcingKey& key, const std::vector<Database>& batches) {
  Rows rows;
  for (const Database& batch : batches) {
    for (Itemset row : gathered(world(), batch.rows)) {
      for (Item& item : row) {
        item = Item(std::ranges::find(key.labels, std::stoul(batch.dictionary.name(item))) - key.labels.begin());
      }
      normalize(row);
      rows.push_back(row);
    }
  }
  return rows;
}

Answer answer_to(const Rows& padded, Count min_count) {
  Answer answer{"the answer"};
  for (const auto& [items, count] : brute_force_itemsets(padded, min_count)) answer.itemsets.append(items, count);
  return answer;
}

void check_promises(const OutsourcingKey& key, const std::vector<Database>& sent, const Rows& real, Count min_count) {
  const Rows padded = decoded(key, sent);
  CHECK(Count(padded.size()) == key.real_rows() + key.fake_rows());
  CHECK(itemsets_of(decode_answer(key, answer_to(padded, min_count), at_count(min_count))) ==
        brute_force_itemsets(real, min_count));
  std::vector<Count> counts(key.names.size());
  for (const Itemset& row : padded) {
    for (const Item item : row) ++counts[item];
    CHECK(std::ranges::none_of(key.groups, [&](const Itemset& group) { return contains_all(row, group); }));
  }
  for (const Count count : counts) CHECK(std::ranges::count(counts, count) >= key.fewest_look_alikes());
  CHECK(key.fewest_look_alikes() >= key.group_size);
}

TEST_CASE("groups are swapped until no row holds one, and fakes even them out", "[ranks]") {
  OutsourcingKey key{.group_size = 2, .fake_length = 2};
  const Database sent = add_batch(world(), key, compact_database(world(), worked_example), {}, false);
  CHECK(key.groups == rows_of("ac bf de"));
  CHECK(key.padded_counts() == std::vector<Count>{6, 5, 6, 3, 3, 5});
  Partition fakes;
  key.batches[0].fakes.append_rows({0, 2}, fakes);
  key.batches[0].fakes.append_rows({2, 99}, fakes);
  CHECK(gathered(Communicator(), fakes) == rows_of("cf cf cf f e"));
  CHECK(key.fake_count(items_of("cf")) == 3);
  CHECK(key.fake_count(items_of("ce")) == 0);

  const std::vector batches = {sent,
                               add_batch(world(), key, compact_database(world(), rows_of("f f")), {&sent, 1}, false)};
  CHECK(key.batches[1].fakes.noise == std::vector<Count>{0, 2, 0, 0, 0, 0});
  CHECK_THROWS_WITH(add_batch(world(), key, compact_database(world(), rows_of("a")), {&batches[1], 1}, false),
                    mentions("not this key's live batches"));
}

TEST_CASE("data with too few items or no robust grouping is refused", "[ranks]") {
  const auto encrypt = [](std::string_view rows, Count group_size) {
    OutsourcingKey key{group_size};
    add_batch(world(), key, compact_database(world(), rows_of(rows)), {}, false);
  };
  CHECK_THROWS_WITH(encrypt("ab c", 4), mentions("lower -k"));
  CHECK_THROWS_WITH(encrypt("abcd a b", 2), mentions("larger -k"));
}

TEST_CASE("decoding equals plain mining after appends and drops", "[ranks]") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random{seed};
    OutsourcingKey key{.group_size = 4 + Count(seed % 2), .fake_length = Count(seed % 4)};
    std::vector<Database> sent;
    std::vector<Rows> real;
    const auto check = [&] {
      Rows all;
      for (const Rows& rows : real) all.insert(all.end(), rows.begin(), rows.end());
      check_promises(key, sent, all, 1 + Count(random.below(5)));
    };
    for (const Item items : {16, 17, 24}) {
      real.push_back(random_rows(random, 25, items, 0.25));
      sent.push_back(add_batch(world(), key, compact_database(world(), real.back()), sent, false));
      check();
    }
    const auto dropped = Count(seed % 3);
    sent[dropped] = drop_batch(world(), key, dropped + 1);
    real[dropped].clear();
    check();
  }
}

TEST_CASE("an answer that is visibly incomplete or wrong is refused") {
  OutsourcingKey key{.group_size = 2, .fake_length = 2};
  const Rows padded = decoded(key, {add_batch(world(), key, compact_database(world(), worked_example), {}, false)});
  const Answer whole = answer_to(padded, 1);
  const auto decode_with = [&](std::string_view letters, Count count) {
    Answer answer;
    for (Count index = 0; index < whole.itemsets.size(); ++index) {
      const bool changed = std::ranges::equal(whole.itemsets[index], items_of(letters));
      if (!changed || count > 0)
        answer.itemsets.append(whole.itemsets[index], changed ? count : whole.itemsets.counts[index]);
    }
    return decode_answer(key, answer, at_count(1));
  };
  CHECK_NOTHROW(decode_with("a", 6));
  CHECK_THROWS_WITH(decode_with("a", 7), mentions("has count 7 instead of 6"));
  CHECK_THROWS_WITH(decode_with("e", 0), mentions("frequent, but missing"));
  CHECK_THROWS_WITH(decode_with("cf", 0), mentions("frequent, but missing"));
  CHECK_THROWS_WITH(decode_with("ae", 0), mentions("frequent, but missing"));
  CHECK_THROWS_WITH(decode_with("ab", 2), mentions("has count 2 instead of 3"));
  CHECK_THROWS_WITH(decode_with("bd", 0), mentions("subset that is missing"));
  CHECK_THROWS_WITH(decode_with("cf", 2), mentions("too low"));
  CHECK_THROWS_WITH(decode_with("cf", 5), mentions("too high"));
}

}  // namespace
}  // namespace ruleveil::test
