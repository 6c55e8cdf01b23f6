// Guo, 2007.
#include <fmt/core.h>

#include <cstdlib>
#include <utility>

#include "hiding/bounds.hpp"
#include "hiding/classic/generator.hpp"
#include "hiding/method.hpp"
#include "mining/counting.hpp"

namespace ruleveil {
namespace {

using namespace classic;

constexpr Count most_itemsets = 20'000;

std::string accuracy_note(const Communicator& ranks, const ItemsetTable& kept, const Partition& rows, Count min_count) {
  const std::vector<Count> counts = recount(ranks, rows, kept);
  Count infrequent = 0;
  Count error = 0;
  Count total = 0;
  for (Count set = 0; set < kept.size(); ++set) {
    infrequent += Count(counts[set] < min_count);
    error += std::abs(counts[set] - kept.counts[set]);
    total += kept.counts[set];
  }
  return fmt::format(
      "{} of the {} itemsets that were to be kept are no longer frequent; their counts are off by {:.1f}%", infrequent,
      kept.size(), 100 * double(error) / double(std::max<Count>(1, total)));
}

HidingPlan reconstruction(const Communicator& ranks, const HidingProblem& problem, const Borders& borders) {
  check_size(problem, borders.kept.size(), most_itemsets, "frequent itemsets to keep");
  const GeneratorGoal goal{problem.data.rows.total_rows, problem.stated.min_count,
                           borders.strictest_demand().least_count(), problem.columns};
  RowTally rows = generate_rows(borders.kept, goal, [&] { check_deadline(ranks, problem); });
  add_single_items(rows, std::exchange(rows[{}], 0), borders);
  HidingPlan plan{.rebuilt = sorted_database(ranks, problem.data, rows)};
  plan.account.notes = {"the release is synthetic: its rows stand for no real record",
                        accuracy_note(ranks, borders.kept, plan.rebuilt->rows, problem.stated.min_count)};
  return plan;
}

HidingPlan plan_reconstruct(Runtime& runtime, const HidingProblem& problem) {
  return hide_itemsets(runtime.ranks, problem,
                       [&](const Borders& borders) { return reconstruction(runtime.ranks, problem, borders); });
}

}  // namespace

HidingMethod reconstruct_method() {
  return {"reconstruct",    "makes a synthetic database from the itemsets that are kept", {}, {}, plan_reconstruct,
          PlanKind::rebuilt};
}

}  // namespace ruleveil
