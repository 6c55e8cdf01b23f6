#pragma once

#include "confidential/outsourcing_key.hpp"
#include "io/read_options.hpp"
#include "workflow/listing.hpp"

// Having a server mine substituted and padded data. Every call is collective.
namespace ruleveil {

struct OutsourceJob {
  std::vector<std::string> inputs;  // the data, or for decrypt the server's answer
  ReadOptions reading;
  std::string key;
  std::string output;
  confidential::Padding padding;
  std::vector<std::string> sent;  // the live batches, if they are no longer where they were written
  Count batch = 0;                // to drop
  ListSettings listing;
};

// Each of these returns the key as it is afterwards.
confidential::OutsourcingKey run_outsource_encrypt(Runtime& runtime, const OutsourceJob& job);
confidential::OutsourcingKey run_outsource_append(Runtime& runtime, const OutsourceJob& job);
confidential::OutsourcingKey run_outsource_drop(Runtime& runtime, const OutsourceJob& job);

void run_outsource_decrypt(Runtime& runtime, const OutsourceJob& job, const Screen& screen);

// Refuses bins that depend on the rows at hand, where other rows must get the same items.
void require_fixed_bins(const ReadOptions& reading);

}  // namespace ruleveil
