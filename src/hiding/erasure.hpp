#pragma once

#include "hiding/association.hpp"
#include "hiding/criteria.hpp"
#include "ruleveil/database.hpp"
#include "ruleveil/verdict.hpp"

// What it means for a secret to be erased. The search and the verification both ask here.
namespace ruleveil {

// A single tie is erased within so many standard errors of chance.
inline constexpr double erased_within = 2;
// Of many ties, chance puts about one in twenty further out than that. This share may lie there.
inline constexpr double share_of_outliers = 0.1;

// Chance keeps all of so many ties within this many standard errors as often as it keeps one within erased_within.
double chance_bound(Count ties);

// Ties that are judged together: a rule's one, an itemset's with every other item, or those of two columns' values.
struct TieFamily {
  std::size_t begin = 0;
  std::size_t end = 0;
  Count line = 0;
  bool is_open = false;  // whether its secret leaves a side to `*`; the named side is then each tie's antecedent
  bool is_exposed_in_data = false;

  Count size() const { return Count(end - begin); }
  Count most_outliers() const;
};

// The ties that the secrets stand for, and how strong they are in the data. It is the same on every rank.
class ErasureBaseline {
 public:
  // Collective.
  ErasureBaseline(const Communicator& ranks, const Database& data, const Criteria& criteria);

  const Dictionary& dictionary() const { return dictionary_; }
  const std::vector<Rule>& ties() const { return ties_; }
  const std::vector<TieFamily>& families() const { return families_; }
  // A position in Criteria::secrets.
  std::uint32_t secret_of(std::size_t tie) const { return secret_of_tie_[tie]; }
  double in_data(std::size_t tie) const { return in_data_[tie]; }

  // The ties in this rank's rows, which number the items as the data does. Collective.
  TieCounts count_in(const Communicator& ranks, const Partition& rows) const;
  TieCounts count_in(const Communicator& ranks, Count rows, const TieCounts::RowAt& row_at) const;

  // Those of its ties that chance does not explain, if all ties lie so many standard errors from it.
  std::vector<std::size_t> exposed_ties(const TieFamily& family, const std::vector<double>& in_errors) const;

  // Counts the ties afresh in any release. The result has the items of `names`. Collective.
  std::vector<ErasureFate> judge(const Communicator& ranks, const Database& release, const Dictionary& names) const;

 private:
  void add_open_secret(const RulePattern& secret, std::uint32_t place, const Columns& columns);
  TieCounts without_bare_rows(TieCounts counts) const;
  std::vector<std::size_t> strongest_in_data(const TieFamily& family) const;

  Dictionary dictionary_;
  MiningLimits limits_;
  std::vector<bool> is_cell_;  // by item
  std::vector<Rule> ties_;
  std::vector<std::uint32_t> secret_of_tie_;
  std::vector<TieFamily> families_;
  std::vector<double> in_data_;
};

}  // namespace ruleveil
