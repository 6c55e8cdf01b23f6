#pragma once

#include <map>

#include "hiding/classic/borders.hpp"

// Rows that are alike, counted together.
namespace ruleveil::classic {

// A class is named by ascending numbers: the items of its rows, or the itemsets that they hold.
using Tally = std::map<Itemset, Count>;

// Refuses a problem that has more than `most` of `what`.
void check_size(const HidingProblem& problem, Count size, Count most, std::string_view what);

// The classes of all ranks' rows, on every rank. Refuses more than `most` of them. Collective.
Tally tally_rows(const Communicator& ranks, const HidingProblem& problem, Count most,
                 const std::function<Itemset(ItemSpan row)>& class_of);

// Whether a table could not have this row.
bool repeats_a_column(ItemSpan row, const Columns& columns);

// Adds rows of one item each, which complete no itemset. The kept items get them in proportion to their counts.
void add_single_items(Tally& rows, Count wanted, const Borders& borders);

// This rank's share of the rows, in sorted order: unlike a seeded shuffle, that cannot be undone. Collective.
Database sorted_database(const Communicator& ranks, const Database& original, const Tally& rows);

}  // namespace ruleveil::classic
