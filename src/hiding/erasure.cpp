#include "hiding/erasure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

#include "hiding/columns.hpp"
#include "hiding/renumbering.hpp"
#include "ruleveil/error.hpp"

namespace ruleveil {
namespace {

// A recipient looks at the top of a list, so the strongest ties are held to the bound of their own number.
constexpr Count strongest_of_family = 10;
constexpr Count bytes_of_tie = 160;

// `{a=*} => {b=*}` gives every left side with every right side. A line may also list rules that have no such link.
bool is_full_table(std::span<const RulePattern> secrets) {
  std::set<Itemset> antecedents;
  std::set<Itemset> consequents;
  for (const RulePattern& secret : secrets) {
    if (!has_two_sides(secret)) return false;
    antecedents.insert(secret.named.antecedent);
    consequents.insert(secret.named.consequent);
  }
  return antecedents.size() * consequents.size() == secrets.size();
}

}  // namespace

double chance_bound(Count ties) {
  if (ties <= 1) return erased_within;
  const auto chance_beyond = [](double errors) { return std::erfc(errors / std::numbers::sqrt2); };
  const double wanted = 1 - std::pow(1 - chance_beyond(erased_within), 1 / double(ties));
  // In hundredths, so that the last bits of a maths library cannot change a verdict.
  auto hundredths = Count(100 * erased_within);
  while (chance_beyond(double(hundredths) / 100) > wanted) ++hundredths;
  return double(hundredths) / 100;
}

Count TieFamily::most_outliers() const { return Count(std::ceil(share_of_outliers * double(size()))); }

ErasureBaseline::ErasureBaseline(const Communicator& ranks, const Database& data, const Criteria& criteria)
    : dictionary_(data.dictionary), limits_(criteria.limits) {
  const std::span<const RulePattern> secrets = criteria.secrets;
  const Columns columns = columns_of(ranks, data, std::ranges::none_of(secrets, &RulePattern::covers_telling));
  for (Item item = 0; item < dictionary_.size(); ++item) is_cell_.push_back(is_cell(item, columns));
  ranks.agree([&] {
    for (std::uint32_t begin = 0, end = 0; begin < secrets.size(); begin = end) {
      while (end < secrets.size() && secrets[end].line == secrets[begin].line) ++end;
      const bool is_one_family = is_full_table(secrets.subspan(begin, end - begin));
      for (std::uint32_t place = begin; place < end; ++place) {
        const RulePattern& secret = secrets[place];
        if (place == begin || !is_one_family) {
          families_.push_back({.begin = ties_.size(), .line = secret.line, .is_open = !has_two_sides(secret)});
        }
        if (has_two_sides(secret)) {
          ties_.push_back(secret.named);
          secret_of_tie_.push_back(place);
        } else {
          add_open_secret(secret, place, columns);
        }
        families_.back().end = ties_.size();
      }
    }
  });
  in_data_ = count_in(ranks, data.rows).in_errors();
  for (TieFamily& family : families_) family.is_exposed_in_data = !exposed_ties(family, in_data_).empty();
}

// No basket is empty, so among those with no other item any two items seem to shun each other. An item would have to
// join every fee that stands alone on its invoice to be free of that.
TieCounts ErasureBaseline::without_bare_rows(TieCounts counts) const {
  if (std::ranges::count(is_cell_, true) > 0) return counts;
  for (const TieFamily& family : families_) {
    for (std::size_t tie = family.begin; tie < family.end && family.is_open; ++tie) counts.drop_bare_rows(tie);
  }
  return counts;
}

TieCounts ErasureBaseline::count_in(const Communicator& ranks, Count rows, const TieCounts::RowAt& row_at) const {
  return without_bare_rows({ranks, rows, row_at, is_cell_, ties_, limits_});
}

TieCounts ErasureBaseline::count_in(const Communicator& ranks, const Partition& rows) const {
  return count_in(ranks, rows.size(), [&](Count row) { return rows[row]; });
}

// Two values of one column never meet, and no release could change that.
void ErasureBaseline::add_open_secret(const RulePattern& secret, std::uint32_t place, const Columns& columns) {
  const Itemset named = secret.named.whole();
  if (named.empty()) {
    throw input_error(
        fmt::format("the rule on line {} names no item, so there is no tie to erase; name one", secret.line));
  }
  for (Item other = 0; other < dictionary_.size(); ++other) {
    const auto is_apart = [&](Item item) {
      return item != other && (!is_cell(item, columns) || columns.of_item[item] != columns.of_item[other]);
    };
    if (std::ranges::all_of(named, is_apart)) ties_.push_back({named, {other}});
  }
  secret_of_tie_.resize(ties_.size(), place);
  limits_.check_memory(std::ssize(ties_) * bytes_of_tie);
}

std::vector<std::size_t> ErasureBaseline::strongest_in_data(const TieFamily& family) const {
  std::vector<std::size_t> ties(family.size());
  std::iota(ties.begin(), ties.end(), family.begin);
  const auto end = ties.begin() + std::min(family.size(), strongest_of_family);
  std::ranges::partial_sort(ties, end, {}, [&](std::size_t tie) { return std::pair(-std::abs(in_data_[tie]), tie); });
  ties.erase(end, ties.end());
  return ties;
}

std::vector<std::size_t> ErasureBaseline::exposed_ties(const TieFamily& family,
                                                       const std::vector<double>& in_errors) const {
  const std::vector<std::size_t> strongest = strongest_in_data(family);
  const double bound = chance_bound(family.size());
  const double bound_of_strongest = chance_bound(std::ssize(strongest));
  std::vector<std::size_t> outliers;
  for (std::size_t tie = family.begin; tie < family.end; ++tie) {
    if (std::abs(in_errors[tie]) > erased_within) outliers.push_back(tie);
  }
  if (std::ssize(outliers) <= family.most_outliers()) {
    std::erase_if(outliers, [&](std::size_t tie) {
      return std::abs(in_errors[tie]) <= (std::ranges::count(strongest, tie) > 0 ? bound_of_strongest : bound);
    });
  }
  std::ranges::stable_sort(outliers, std::greater(), [&](std::size_t tie) { return std::abs(in_errors[tie]); });
  return outliers;
}

std::vector<ErasureFate> ErasureBaseline::judge(const Communicator& ranks, const Database& release,
                                                const Dictionary& names) const {
  std::vector<Rule> ties = ties_;
  const Renumbering to_release(dictionary_, release.dictionary);
  for (Rule& tie : ties) to_release.apply(tie);
  std::vector<bool> is_cell(release.dictionary.size(), release.is_table());
  for (Item item = 0; item < is_cell_.size(); ++item) {
    if (const auto same = release.dictionary.find(dictionary_.name(item))) is_cell[*same] = is_cell_[item];
  }
  const auto row_at = [&](Count row) { return release.rows[row]; };
  const std::vector<double> after =
      without_bare_rows({ranks, release.rows.size(), row_at, is_cell, ties, limits_}).in_errors();

  const Renumbering to_names(dictionary_, names);
  std::vector<ErasureFate> fates;
  for (const TieFamily& family : families_) {
    if (fates.empty() || fates.back().line != family.line) fates.push_back({family.line});
    ErasureFate& fate = fates.back();
    const std::vector<std::size_t> exposed = exposed_ties(family, after);
    fate.pairs += family.size();
    fate.exposed += std::ssize(exposed);
    std::vector<std::size_t> listed = strongest_in_data(family);
    for (const std::size_t tie : std::span(exposed).first(std::min(std::ssize(exposed), strongest_of_family))) {
      if (std::ranges::count(listed, tie) == 0) listed.push_back(tie);
    }
    for (const std::size_t tie : listed) {
      to_names.apply(fate.ties.emplace_back(TieFate{ties_[tie], in_data_[tie], after[tie]}).sides);
    }
  }
  return fates;
}

}  // namespace ruleveil
