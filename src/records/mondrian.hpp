#pragma once

#include "parallel/communicator.hpp"
#include "records/domain.hpp"

// Mondrian (LeFevre, DeWitt and Ramakrishnan, 2006): cuts rows in two, again and again, while both sides stay large
// and diverse enough.
namespace ruleveil::records {

struct CodedColumn {
  const Domain* domain = nullptr;
  std::vector<Code> codes;  // of this rank's rows
};

struct Diversity {
  CodedColumn column;
  Count least = 2;            // different values in a class
  std::vector<bool> counted;  // for each value; a missing one adds no diversity
};

// The rows of all ranks that lie in one box of the quasi-identifiers.
struct Region {
  std::span<Count> rows;  // this rank's
  Count size = 0;         // over all ranks
};

struct Mondrian {
  std::vector<CodedColumn> quasi;
  std::vector<Diversity> diverse;
  Count least_rows = 10;

  // Cuts until a region has at most `small_enough` rows or allows no cut, and reorders the rows to match. The regions
  // come in the order of the cuts, left before right, and do not depend on which rank has which row. Collective.
  std::vector<Region> split(const Communicator& ranks, std::span<Count> rows, Count small_enough) const;
};

// The codes that the rows have, ascending and without repeats.
std::vector<Code> codes_among(const CodedColumn& column, std::span<const Count> rows);

}  // namespace ruleveil::records
