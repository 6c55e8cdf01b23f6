#pragma once

#include "workflow/record_job.hpp"

namespace ruleveil {

struct AnonymizeJob : RecordJob {
  struct Diverse {
    std::string column;
    Count least = 2;
  };

  std::vector<std::string> quasi;
  std::vector<std::string> drop;
  Count least_rows = 10;
  std::vector<Diverse> diverse;
  Count row_budget = 0;
};

// Publishes a k-anonymous table, once every class has been counted in the written file. Collective.
RecordReport run_anonymize(Runtime& runtime, const AnonymizeJob& job);

}  // namespace ruleveil
