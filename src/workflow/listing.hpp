#pragma once

#include <functional>

#include "io/list_text.hpp"
#include "mining/extremal.hpp"
#include "mining/measures.hpp"
#include "parallel/runtime.hpp"
#include "ruleveil/limits.hpp"
#include "ruleveil/partition.hpp"

// From frequent itemsets, however they were found, to the lists that a user asked for. Every call is collective.
namespace ruleveil {

// Item names as the user typed them. One that ends in `*` stands for all that start with the rest.
struct NamedItems {
  std::vector<std::string> one_of;
  std::vector<std::string> only;
  std::vector<std::string> none_of;
};

struct ListSettings {
  StatedThresholds thresholds;
  MiningLimits limits;
  std::optional<ItemsetKind> itemsets;  // without it, rules
  std::vector<std::string> outputs;     // without any, standard output
  std::string report;                   // the path of a page, or empty
  std::optional<ListFormat> format;     // of standard output
  NamedItems whole;
  NamedItems antecedent;
  NamedItems consequent;
  double min_lift = 0;
  bool drop_redundant = false;
  std::vector<Measure> measures;  // beyond the standard ones
  std::optional<Measure> sort;
  std::optional<Count> top;
};

// The data that the itemsets were found in.
struct ListSubject {
  const Dictionary& dictionary;
  Count rows = 0;
  std::span<const std::string> labels;  // none, or a description of each item
  bool fold_case = false;
  std::vector<RulePattern> withheld;
  std::function<double(ItemSpan)> support_error;  // for estimated counts: a last column, the standard error
};

struct Screen {
  std::function<void(std::string_view)> print;  // called on rank 0 alone
  bool is_terminal = false;
};

// Refuses, before any work, settings that do not go together and outputs that cannot be written.
void check_listing(const Communicator& ranks, const ListSettings& settings, const std::vector<std::string>& inputs);

// Writes the itemsets or rules to the outputs, or else prints them. The table is the same on all ranks. It holds the
// frequent itemsets or, if closed or maximal ones are asked for, at least those.
void list_patterns(Runtime& runtime, const ItemsetTable& frequent, const ListSubject& subject,
                   const ListSettings& settings, const Screen& screen);

// The same from the rows themselves, holding no more itemsets than the settings call for.
void mine_and_list(Runtime& runtime, const Partition& rows, const ListSubject& subject, const ListSettings& settings,
                   const Screen& screen);

}  // namespace ruleveil
