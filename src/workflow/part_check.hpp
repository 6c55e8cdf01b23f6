#pragma once

#include "hiding/problem.hpp"
#include "io/database_file.hpp"
#include "io/join/part_rows.hpp"

namespace ruleveil {

// Holds a release to the secrets as a recipient would who mines one part alone, or only the ids that a secret's tables
// share. Where parts lack ids, that recipient has fewer rows, and so finds a rule with a higher support and confidence.
// Without --join it does nothing. Every call is collective.
class PartCheck {
 public:
  // The data must outlive the check. Only its origin is used once a release is judged.
  PartCheck(Runtime& runtime, const LoadedDatabase& data, Criteria criteria);

  // For a request, while the data's rows are unedited: those of `earlier`, and then its own.
  FurtherDemands demands(FurtherDemands earlier) const;
  // If the path is a pattern, adds to the verdict a leak for each choice of parts in which a secret is exposed.
  void judge(const std::string& path, const Database& release, Verdict& verdict) const;

 private:
  std::vector<SecretRule> demands_in(join::PartSet parts, const Partition& planned, std::uint64_t key) const;
  join::PartSet parts_of(ItemSpan items) const;
  Database view_of(join::PartSet parts, const Partition& rows) const;
  std::vector<SecretRule> rules_in(join::PartSet parts, const Database& view, double share_of_least_count) const;
  std::string description_of(join::PartSet parts) const;

  Runtime& runtime_;
  const LoadedDatabase& data_;
  Criteria criteria_;
  std::vector<std::uint32_t> part_of_item_;
  join::PartSet incomplete_ = 0;        // the parts that may lack ids
  std::vector<join::PartSet> choices_;  // of parts that a recipient may mine
};

}  // namespace ruleveil
