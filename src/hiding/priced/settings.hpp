#pragma once

#include "hiding/problem.hpp"

namespace ruleveil::priced {

// The constants of the search. `--set NAME=VALUE` reaches each, with hyphens for the underscores. A unit of work takes
// about a nanosecond, and a smoothing is a number of rows.
struct SearchSettings {
  // What may be edited.
  Count growth = 8;          // a value of a column may become so many times as common
  double spread_errors = 1;  // how far a secret's edits may lean to short or long rows, in standard errors
  double spread_weight = 2;  // the cost, in rules, of one standard error more
  double rare_below = 2;     // a secret in fewer than so many times the minimum count is hidden by support

  // Sizes. Past them the search works on a sample.
  Count pool = 100'000;  // classes of rows
  Count ledger_rules = 600'000;
  Count itemsets_of_row = 3'000;  // the ledger's itemsets in a mean row
  Count guards = 60'000;

  // The table of removals. Without it, each thread works out those that it needs, which is quicker for a few threads.
  Count table_bytes = 48'000'000;  // at most
  Count table_threads = 4;         // at least, in all the ranks of a node

  // The budget.
  Count work = 0;  // in decodings; 0 lets the next three decide
  Count usual_work = 900'000'000;
  Count most_decodings = 3'000;  // for a small problem
  Count least_decodings = 48;    // for a large one
  Count islands = 16;            // at effort 1
  Count generations = 16;
  Count population = 16;  // agents in the first generation
  Count last_population = 1;
  double narrowed_at = 0.5;  // the share of the generations in which the population falls to that
  // Teams of ranks meet to show the progress and to offer a checkpoint whenever each rank has done this much work.
  Count work_between_meetings = 1'000'000'000;

  // Merging the islands' improvements, the greatest first. All islands wait for it.
  double short_merge = 0.1;  // its work, beside an island's
  double long_merge = 4;     // the same, while the improvements that are left
  double merge_gain = 1;     // have saved so many rules in all

  // Annealing.
  double first_smoothing = 0.0625;  // of the largest debt
  double last_smoothing = 0.13;     // so sharp that the smooth cost is the true one
  double lingering = 3;             // most is gained under a wide smoothing, so it falls slowly at first
  double hurrying = 0.3;            // once only edits are left to save, which takes a sharp one
  double lean = 0.7;                // how far a smoothed step lies on the far side of its threshold, in smoothings
  double first_temperature = 0.05;
  double last_temperature = 0.015;
  double edit_price = 0.1;  // a tenth more edits must save this many tenths of the avoidable side effects

  // Moves. What the chances leave over goes to undoing the dearest edits.
  double repair_chance = 0.25;
  double bargain_chance = 0.12;
  double prune_chance = 0.1;
  double hand_over_chance = 0.15;
  double large_move_work = 0.25;   // the share of the work, at first, for changing a secret's item
  double copy_chance = 0.4;        // that a large move copies from the guide instead
  double thrift_chance = 0.15;     // that moves take edits to be dear, to find plans that do as well with fewer
  double move_of_debt = 0.3;       // the most rows of a move, as a share of its secret's debt,
  double move_of_smoothing = 30;   // and in smoothings
  double smoothing_of_move = 0.5;  // prices are smoothed over at least this share of a move's rows
  double work_of_pricing = 4;      // moves share a smoothing until they have taken so many times its work
  double price_lag = 0.5;          // how far a count may move, in smoothings, before its prices follow

  // Candidates.
  Count first_breadth = 100;      // classes that are sampled for a secret
  Count later_breadth = 24;       // once it has a shortlist
  Count shortlist = 24;           // cheap steps that it remembers
  Count move_breadth = 48;        // classes that a move samples
  double rows_of_choice = 4;      // sampled rows for each that is wanted
  double batch_of_smoothing = 1;  // the rows that are edited between pricings, in smoothings

  // Swaps.
  double merge_work = 0.6;      // beside an island's, times the square root of the number of islands
  Count rows_of_swap = 4;       // that are weighed for each that is edited
  Count partners_of_item = 12;  // that are weighed for such a row
  Count partners_of_cell = 3;
  Count neighbours = 128;  // on either side of a row, among which its partners are sought first
  Count likeness = 2;      // a column in which two rows differ costs as much as so many more swaps
};

std::vector<std::string_view> setting_names();

// The defaults, with what the request sets. A bad value is an input_error.
SearchSettings settings_of(const HidingRequest& request);

}  // namespace ruleveil::priced
