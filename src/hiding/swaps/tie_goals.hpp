#pragma once

#include "hiding/erasure.hpp"
#include "hiding/priced/ledger.hpp"

// Where the search takes each tie. Ties that all ended just inside their bound would show which they are, and which
// way they pointed, so each is taken to a place that is drawn as chance would draw it.
namespace ruleveil::swaps {

using priced::Entry;

// A tie's excess is nearly a weighted sum of three counts of the ledger, as long as few rows change their length.
struct TieGoal {
  Entry whole = 0;
  Entry first = 0;
  Entry second = 0;
  double of_first = 0;  // how far the excess falls if a row gains the first side alone
  double of_second = 0;
  double least = 0;  // how far the excess must move, in rows
  double most = 0;
  double error = 1;
  // By stratum: how readily a row gives the tie up, from 0 to 1, so that no length of row keeps it. May be empty.
  std::vector<float> readiness;

  // In standard errors; above zero if the excess must fall further.
  double miss(double moved) const { return (moved - std::clamp(moved, least, most)) / error; }
};

class TieTargets {
 public:
  // Counts the ties in the data and in the releases that were sent. Collective.
  TieTargets(const Communicator& ranks, const HidingProblem& problem);

  // The itemsets that the ledger must count, and about how many rows will be edited.
  const ItemsetTable& itemsets() const { return itemsets_; }
  Count rows_to_edit() const { return rows_to_edit_; }
  // The items whose every tie is to be erased, if a swap may move them. They are dealt out anew first.
  const Itemset& items_to_shuffle() const { return shuffled_; }

  // For rows with these counts. It also narrows the bounds of a family that has too many outliers.
  std::vector<TieGoal> goals_for(const TieCounts& counts, const priced::Ledger& ledger);
  // The ties whose sides have both become so much commoner than in what was sent that they go together over the
  // months, however these rows pair them. As of the last goals.
  const std::vector<std::size_t>& overgrown_ties() const { return overgrown_; }
  // Asks only for the bounds from now on, since the drawn places may not be reachable together.
  void forget_places() { places_.assign(places_.size(), std::nullopt); }

 private:
  void draw_places(const TieFamily& family);
  void narrow_bounds(const TieFamily& family, const std::vector<double>& in_errors);

  const HidingProblem& problem_;
  const ErasureBaseline& erasure_;
  ItemsetTable itemsets_;
  Count rows_to_edit_ = 0;
  Itemset shuffled_;
  std::vector<std::size_t> overgrown_;
  std::vector<TieCounts> sent_runs_;  // of the last release that was sent, of the last two, and so on
  std::vector<double> bounds_;        // by tie, in standard errors
  std::vector<std::optional<double>> places_;
};

}  // namespace ruleveil::swaps
