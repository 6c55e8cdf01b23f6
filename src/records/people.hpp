#pragma once

#include "core/secure_random.hpp"
#include "parallel/communicator.hpp"

// Rows of a table that move between ranks. Every call is collective.
namespace ruleveil::records {

struct Person {
  Count group = 0;
  std::vector<std::string> cells;
};

// Sends each row to the rank that `rank_of` names, and returns those that this rank is sent.
std::vector<Person> dealt(const Communicator& ranks, std::vector<Person> people,
                          const std::function<int(const Person&)>& rank_of);

// Every order of the rows over all ranks is equally likely.
std::vector<Person> shuffled(const Communicator& ranks, std::vector<Person> people, const SecretKey& key);

}  // namespace ruleveil::records
