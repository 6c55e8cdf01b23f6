#pragma once

#include "cli/values.hpp"
#include "confidential/synopsis.hpp"

namespace ruleveil::cli {

inline std::vector<Option> padding_options(confidential::Padding& padding) {
  return {{"-k,--look-alikes", "K", "Least number of items that share a count (default 10)",
           count_into(padding.group_size, 2)},
          {"--fake-length", "N", "Most items in a fake row (default: the mean row length, up to 12)",
           count_into(padding.fake_length)}};
}

}  // namespace ruleveil::cli
