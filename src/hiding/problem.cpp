#include "hiding/problem.hpp"

namespace ruleveil {

Partition HidingPlan::rows_after(const Partition& rows) const {
  if (rebuilt) return rebuilt->rows;
  Partition edited = rows;
  apply_edits(edits, edited);
  return edited;
}

}  // namespace ruleveil
