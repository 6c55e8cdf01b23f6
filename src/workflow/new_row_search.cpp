#include "workflow/new_row_search.hpp"

#include <fmt/core.h>

#include "hiding/columns.hpp"
#include "mining/counting.hpp"
#include "mining/frequent.hpp"
#include "workflow/release_search.hpp"

namespace ruleveil {
namespace {

// A share of a few rows is a small count, at which some like rows make millions of itemsets that say nothing of the
// whole. The search then weighs its side effects at a higher support. The secrets keep the stated one.
void limit_itemsets(const Communicator& ranks, const Database& new_rows, Count itemsets_of_whole,
                    HidingRequest& request) {
  constexpr Count few_itemsets = 2000;
  StatedThresholds& thresholds = request.thresholds;
  MiningLimits limits = request.limits;
  limits.max_itemsets = std::min(limits.max_itemsets, few_itemsets + 2 * itemsets_of_whole);
  Progress silence;
  Runtime runtime(ranks, silence);
  const Count rows = new_rows.rows.total_rows;
  for (Count count = thresholds.for_rows(rows).min_count; thresholds.support && count < rows;) {
    try {
      mine_frequent_tree(runtime, new_rows.rows, new_rows.dictionary.size(), count, limits);
      break;
    } catch (const Error& error) {
      if (error.status() != ExitStatus::bad_input) throw;
    }
    count = std::min(rows, count + count / 16 + 1);
    thresholds.support = Fraction{count, rows};
    // This also bounds the longer rules of a secret, beyond which it is made rare.
    if (std::ranges::all_of(request.secrets, may_be_made_rare)) request.limits = limits;
  }
}

// The search can keep only what holds in its own rows. All are checked in the whole afterwards.
void drop_idle_keeps(const Communicator& ranks, const Partition& rows, HidingRequest& request) {
  const Thresholds stated = request.thresholds.for_rows(rows.total_rows);
  std::vector<Rule> named(request.keep.size());
  std::ranges::transform(request.keep, named.begin(), &RulePattern::named);
  const std::vector<RuleCounts> counts = count_rules(ranks, rows, named);
  std::vector<RulePattern> kept;
  for (std::size_t place = 0; place < named.size(); ++place) {
    if (request.keep[place].has_star() || stated.holds(counts[place])) kept.push_back(request.keep[place]);
  }
  request.keep = std::move(kept);
}

}  // namespace

NewRowSearch::NewRowSearch(Runtime& runtime, const Database& data, const Baseline& whole, const SentReleases& sent,
                           JobInputs& cut)
    : runtime_(runtime), new_rows_(cut.data.database), request_(cut.request) {
  request_.secrets = whole.criteria().secrets;
  request_.sent = sent.deliveries();
  request_.lasting_key = sent.lasting_key();
  request_.columns = columns_to_respect(runtime, data, request_);
  limit_itemsets(runtime.ranks, new_rows_, whole.frequent().table().size(), request_);
  drop_idle_keeps(runtime.ranks, new_rows_.rows, request_);
  try {
    pipeline_ = std::make_unique<Pipeline>(runtime, cut.data.database, request_);
    criteria_ = pipeline_->baseline().criteria();
    criteria_.thresholds = whole.criteria().thresholds;
    criteria_.limits = whole.criteria().limits;
    criteria_.is_deep_already = find_deep_secrets(runtime.ranks, new_rows_, criteria_);
    if (!request_.erase) request_.first_demands = demands().at_first();
  } catch (const Error& error) {
    // The whole data was within the limits.
    if (error.status() != ExitStatus::bad_input || std::ranges::all_of(request_.secrets, may_be_made_rare)) throw;
    throw hiding_error(fmt::format(
        "the new rows ({}) are too few for these secrets, so nothing was published: in so few, countless rules match a "
        "pattern by chance. Wait for more rows, raise the support, or name both sides of each secret",
        grouped_digits(new_rows_.rows.total_rows)));
  }
}

// Where like baskets made the itemsets too many, they also give a secret long rules of full confidence.
RunDemands NewRowSearch::demands() const {
  constexpr Count few_rules = 100;
  RunDemands demands{runtime_.ranks, request_.sent, new_rows_, criteria_};
  if (request_.thresholds.support != criteria_.thresholds.support && request_.columns &&
      request_.columns->names.empty())
    demands.most_rules_of_secret = few_rules;
  return demands;
}

CheckedPlan NewRowSearch::plan(const LoadedDatabase& data, const std::vector<std::string>& paths,
                               const LabelCheck& labels) {
  request_.further_demands = [this, &labels](const HidingPlan& plan, std::uint64_t key) {
    std::vector<SecretRule> unmet = demands().after(plan);
    return unmet.empty() ? labels.demands()(plan, key) : unmet;
  };
  try {
    return search_for_release(runtime_, data, paths, *pipeline_, request_);
  } catch (const Error& error) {
    if (error.status() != ExitStatus::rule_visible) throw;
    throw hiding_error(fmt::format("only the new rows ({}) can be edited, and they may be too few: {}",
                                   grouped_digits(new_rows_.rows.total_rows), error.what()));
  }
}

}  // namespace ruleveil
