#pragma once

#include "io/cell_table.hpp"

namespace ruleveil {

struct ColumnDependence {
  std::size_t key = 0;
  std::size_t value = 0;
};

// The first of the `keys` columns that determines one of the `values` columns, by the test of check_dependent_columns.
// With `fold_case`, values that differ only in letter case are equal. Collective.
std::optional<ColumnDependence> find_dependence(const Communicator& ranks, const CellTable& table,
                                                const std::vector<std::size_t>& keys,
                                                const std::vector<std::size_t>& values, bool fold_case);

}  // namespace ruleveil
