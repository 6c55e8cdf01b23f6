#pragma once

#include "mining/coded_rows.hpp"
#include "mining/itemset_tree.hpp"
#include "parallel/communicator.hpp"

// How the tasks of the search get to their ranks, and their results back.
namespace ruleveil::mining {

constexpr int every_rank = -1;

// The owner of each task: the largest first, each to the rank with the least so far. A task with more than
// `most_words` goes to every rank.
std::vector<int> deal(const std::vector<Count>& words, int ranks, Count most_words);

// Moves every rank's part of each task's rows to its owner. Returns the tasks of this rank. Collective.
std::vector<Code> send_to_owners(const Communicator& ranks, const std::vector<int>& owners,
                                 std::vector<CodedRows>& parts);

// Gives every rank all the steps. Each has the same number of branches, and a branch has steps on one. Collective.
void share(const Communicator& ranks, Branches& branches);

}  // namespace ruleveil::mining
