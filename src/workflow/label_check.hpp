#pragma once

#include "hiding/problem.hpp"
#include "io/described_rows.hpp"

namespace ruleveil {

// Holds a release to the secrets as a recipient would who mines it by the items' descriptions. That recipient joins
// items that share a description, parts one that has several, and drops lines that have none. Without labels it does
// nothing. Every call is collective.
class LabelCheck {
 public:
  // The data must be as it was read, and outlive the check. Only its labels are used once a release is judged.
  LabelCheck(Runtime& runtime, const LoadedDatabase& data, Criteria criteria);

  // For a request, while the data's rows are unedited.
  FurtherDemands demands() const { return std::bind_front(&LabelCheck::demands_after, this); }
  // Adds to the verdict the lines of the secrets that hold by descriptions in a release's file.
  void judge(const std::string& path, const Database& release, Verdict& verdict) const;

 private:
  struct Described {
    std::string description;
    Item item = 0;
    Item pair = 0;
    Count rows = 0;
  };
  struct Reading {
    Database database;
    Criteria criteria;                   // with a secret for each way to describe one
    std::vector<std::uint32_t> secrets;  // by those: the secret that it describes
  };
  std::vector<SecretRule> demands_after(const HidingPlan& plan, std::uint64_t key) const;
  Reading reading_of(const DescribedRows& described) const;
  Partition rows_after(const std::vector<Edit>& edits) const;
  std::vector<Rule> rules_in_items(const Rule& rule, const Dictionary& descriptions) const;

  Runtime& runtime_;
  const LoadedDatabase& data_;
  Criteria criteria_;
  std::optional<DescribedRows> described_;
  std::shared_ptr<const ErasureBaseline> erasure_;  // by descriptions, if the secrets are to be erased
  // The pairs of the data, the commonest first. A description lacks those that are rare under it.
  std::vector<std::vector<Described>> by_item_;
  std::map<std::string, std::vector<Described>> by_description_;
};

}  // namespace ruleveil
