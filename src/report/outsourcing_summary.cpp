#include "report/outsourcing_summary.hpp"

#include <fmt/core.h>

#include "report/phrases.hpp"

namespace ruleveil {

std::string summary_of(const confidential::OutsourcingKey& key) {
  std::vector<std::vector<std::string>> rows = {{"batch", "real rows", "fake rows", "file"}};
  for (const confidential::Batch& batch : key.batches) {
    rows.push_back({std::to_string(batch.number), grouped_digits(batch.real_rows),
                    grouped_digits(batch.fakes.row_count()), printable(batch.path)});
  }
  const std::string text = aligned(rows, "rrrl");
  if (key.real_rows() == 0) return text + "No real rows are left.\n";
  return text + fmt::format(
                    "Growth: {} real rows get {} fakes (+{:.1f}%).\n"
                    "Look-alikes: every item's count is shared by at least {} items.\n",
                    grouped_digits(key.real_rows()), grouped_digits(key.fake_rows()),
                    100.0 * double(key.fake_rows()) / double(key.real_rows()), key.fewest_look_alikes());
}

}  // namespace ruleveil
