#pragma once

#include "records/cells.hpp"
#include "records/people.hpp"

// k-anonymity (Sweeney, 2002): every row shares its quasi-identifiers with at least k - 1 others. Every call is
// collective, with one answer on any number of ranks and threads, apart from the order of the rows.
namespace ruleveil::records {

struct DiverseColumn {
  std::size_t column = 0;
  Count least = 2;  // different values in a class, not counting missing ones
};

struct AnonymityRequest {
  ColumnList quasi;
  Count least_rows = 10;  // k
  std::vector<DiverseColumn> diverse;
  Count row_budget = 0;  // how many rows may be left out, as whole classes and the widest first
  bool fold_case = false;
};

struct Anonymized {
  std::vector<Person> people;  // with a cell for each column of the table, in no stated order
  Count dropped_rows = 0;
  Count suppressed_cells = 0;
  // For each quasi-identifier, the mean share of its domain that a row's cell covers. A dropped row's covers all.
  std::vector<double> losses;
};

// Refuses a table with too few rows or sensitive values.
Anonymized anonymized(const Communicator& ranks, const CellTable& table, const AnonymityRequest& request);

struct Census {
  Count classes = 0;
  Count smallest = 0;
  Count largest = 0;
  Count discernibility = 0;  // the sum of the squares of the classes' sizes
  Count wanting = 0;         // classes that are too small or not diverse enough
};

// Groups a release's rows by the text of their quasi-identifiers. Its columns are `released`, among the request's.
Census take_census(const Communicator& ranks, const CellTable& release, const ColumnList& released,
                   const AnonymityRequest& request);

}  // namespace ruleveil::records
