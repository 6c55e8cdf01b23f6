#include "core/itemset_table.hpp"
#include "core/notation.hpp"
#include "core/secure_random.hpp"
#include "ruleveil/edit.hpp"
#include "support/catch.hpp"
#include "support/examples.hpp"

using namespace ruleveil;
using namespace ruleveil::test;

TEST_CASE("every spelling of a threshold gives the same exact fraction") {
  for (const char* text : {"0.07", ".070", "7%", "7 %", "7e-2", "0,07", "7.0%"}) {
    CHECK(parse_fraction(text, "--min-support") == Fraction{7, 100});
  }
  CHECK(Fraction{7, 100}.ceiling_of(100) == 7);
  for (const char* text : {"5", "101%", "-0.1", "", "%", "half", "1e2", "1e-30", "0.1.2", "nan"}) {
    CHECK_THROWS_AS(parse_fraction(text, "--min-support"), Error);
  }
}

TEST_CASE("a margin lowers both thresholds by its share and by at least a row") {
  const Thresholds stated{10, {3, 4}};
  CHECK(stated.holds({15, 20}));
  CHECK_FALSE(stated.holds({14, 20}));
  const Thresholds lowered = stated.lowered_by({1, 50});
  CHECK(lowered.least_count() == 9);
  CHECK(lowered.needed(20) == 14);
  CHECK(lowered.needed(1000) == 735);
  CHECK(Thresholds{1, {1, 2}, {1, 50}}.needed(1) == 1);
}

TEST_CASE("edits in place equal edits of separate sets") {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Random random({seed});
    const Rows before = random_rows(random, 12, 6, 0.4);
    const Rows after = random_rows(random, 12, 6, 0.4);
    std::vector<Edit> edits;
    for (Count row = 0; row < 12; ++row) {
      for (const Item item : without(before[row], after[row])) edits.push_back({row, item, Change::remove});
      for (const Item item : without(after[row], before[row])) edits.push_back({row, item, Change::add});
    }
    random.shuffle(edits);
    Partition rows = database_of({}, before).rows;
    apply_edits(edits, rows);
    CHECK(gathered({}, rows) == after);
  }
}

TEST_CASE("items are numbered by name, numbers by value") {
  const Dictionary dictionary({"tea", "10", "9", "tea", "a, b"});
  CHECK(dictionary.names() == std::vector<std::string>{"9", "10", "a, b", "tea"});
  CHECK(dictionary.find("10") == 1U);
  CHECK_FALSE(dictionary.find("jam"));
  CHECK(typed_pattern({{{0, 2}, {3}}, false, true}, dictionary) == R"({9, "a, b"} => {tea, *})");
}

TEST_CASE("names are in order past their first bytes, and by unsigned bytes") {
  const std::vector<std::string> ordered = {"123456780",  "123456789",  "1000000000", "tea", "tea bags",
                                            "tea bags 1", "tea bags 2", "tz",         "tëa"};
  const Dictionary dictionary({ordered.rbegin(), ordered.rend()});
  CHECK(dictionary.names() == ordered);
  for (Item item = 0; item < ordered.size(); ++item) CHECK(dictionary.find(ordered[item]) == item);
}

TEST_CASE("an open side matches further items") {
  const RulePattern pattern{rule_of("a>c"), true, false};
  CHECK(pattern.matches(items_of("ab"), items_of("c")));
  CHECK_FALSE(pattern.matches(items_of("a"), items_of("cd")));
  CHECK_FALSE(pattern.matches(items_of("b"), items_of("c")));
}

TEST_CASE("an index finds exactly the itemsets of its table") {
  ItemsetTable table;
  table.append(items_of("ab"), 5);
  table.append(items_of("a"), 7);
  const ItemsetIndex index(table);
  CHECK(index.find(items_of("a")) == 1);
  CHECK(index.count_of(items_of("ab")) == 5);
  CHECK_FALSE(index.find(items_of("b")));
}

TEST_CASE("the secure generator is the ChaCha20 key stream") {
  CHECK(SecureRandom(SecretKey{}).next() == 0x903df1a0ade0b876);
  CHECK(SecureRandom(SecretKey{}, 1).next() != SecureRandom(SecretKey{}, 2).next());
  CHECK(fresh_key() != fresh_key());
}
