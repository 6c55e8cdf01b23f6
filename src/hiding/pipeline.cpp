#include "hiding/pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/random.hpp"
#include "hiding/columns.hpp"
#include "hiding/fewer_secret_rules.hpp"
#include "hiding/lines.hpp"
#include "hiding/method.hpp"
#include "hiding/row_changes.hpp"

namespace ruleveil {
namespace {

constexpr int most_attempts = 20;
constexpr double room_for_insertions = 0.8;         // see SecretSearch::share_of_least_count
constexpr double most_secret_rules_of_row = 3'000;  // with more, a search runs short of time and loses more rules

Error method_fault(const HidingRequest& request, const std::string& fault) {
  return hiding_error(fmt::format("the release of --method {} {}, so nothing was published; try another method",
                                  request.method, fault));
}

// A rule that several secrets cover gets all their demands.
std::vector<SecretRule> merged(std::vector<SecretRule> rules) {
  std::ranges::stable_sort(rules, {}, &SecretRule::rule);
  std::vector<SecretRule> distinct;
  for (SecretRule& next : rules) {
    if (distinct.empty() || distinct.back().rule != next.rule) {
      distinct.push_back(std::move(next));
    } else {
      distinct.back().demand = distinct.back().demand.and_also(next.demand);
    }
  }
  return distinct;
}

// Only an insertion can make a rule common enough to be exposed that was not. A database with other items than the
// data's has unknown cells in place of some, which is no insertion.
bool may_create_secrets(const Communicator& ranks, const HidingPlan& plan, const Database& data) {
  if (plan.rebuilt) return plan.rebuilt->dictionary == data.dictionary;
  return ranks.any(std::ranges::count(plan.edits, Change::add, &Edit::change) > 0);
}

// The rules that are exposed in the planned release, but that the method was not asked to hide.
std::vector<SecretRule> created_secrets(const Communicator& ranks, const HidingProblem& problem,
                                        const Criteria& criteria, const HidingPlan& plan) {
  const Database& data = problem.data;
  if (std::ranges::all_of(criteria.secrets, &RulePattern::is_exact) || !may_create_secrets(ranks, plan, data))
    return {};
  std::vector<SecretRule> found = find_secret_rules(ranks, {data.dictionary, plan.rows_after(data.rows)}, criteria);
  std::erase_if(found, [&](const SecretRule& secret) {
    return !secret.is_exposed() || std::ranges::binary_search(problem.sensitive, secret.rule, {}, &SecretRule::rule);
  });
  const std::vector<RuleCounts> counts = count_secret_rules(ranks, data.rows, found);
  for (std::size_t place = 0; place < found.size(); ++place) {
    found[place].counts = counts[place];
    found[place].demand = found[place].demand.for_release(problem.stated.min_count, data.rows.total_rows);
  }
  return found;
}

// A rule may be made of other items than the secrets name.
void put_at_stake(const std::vector<SecretRule>& rules, HidingProblem& problem) {
  for (const SecretRule& secret : rules) {
    const Itemset items = without(secret.rule.whole(), problem.request.frozen);
    if (secret.is_exposed() && without(items, problem.items_at_stake) == items) {
      problem.items_at_stake = united(problem.items_at_stake, items);
    }
  }
}

Count count_empty_rows(const Partition& rows) {
  Count empty = 0;
  for (Count row = 0; row < rows.size(); ++row) empty += Count(rows[row].empty());
  return empty;
}

bool empties_a_row(const Communicator& ranks, const HidingPlan& plan, const Partition& rows) {
  if (plan.rebuilt) return ranks.sum(count_empty_rows(plan.rebuilt->rows) - count_empty_rows(rows)) > 0;
  bool is_emptied = false;
  for (auto edit = plan.edits.begin(); edit != plan.edits.end();) {
    auto length = Count(rows[edit->row].size());
    for (const Count row = edit->row; edit != plan.edits.end() && edit->row == row; ++edit)
      length += Count(edit->change);
    is_emptied = is_emptied || length == 0;
  }
  return ranks.any(is_emptied);
}

std::vector<Edit> reversed(std::vector<Edit> edits) {
  for (Edit& edit : edits) edit.change = edit.change == Change::add ? Change::remove : Change::add;
  return edits;
}

// A removal states nothing false, but would leave a gap in a column.
EditKinds default_edits(const HidingRequest& request, ItemSpan items_at_stake, const Columns& columns) {
  if (request.erase) return EditKinds::swap;
  if (columns.names.empty()) return EditKinds::remove;
  const bool edits_cells = std::ranges::any_of(items_at_stake, [&](Item item) { return is_cell(item, columns); });
  return edits_cells && hiding_method(request.method).honours.swaps ? EditKinds::swap : EditKinds::replace;
}

std::uint64_t key_of(const Communicator& ranks, const Database& data) {
  const ContentDigest digest = digest_of(ranks, data);
  return hash_with(digest.hash[0], digest.hash[1]);
}

}  // namespace

void check_request(const HidingRequest& request) {
  const HidingMethod& method = hiding_method(request.method);
  const auto refuse_unless = [&](bool honoured, bool given, std::string_view option) {
    if (given && !honoured) {
      throw input_error(fmt::format("--method {} cannot honour {}; drop one of the two", method.name, option));
    }
  };
  refuse_unless(method.honours.edits, request.edits.has_value(), "--edits");
  refuse_unless(method.honours.swaps, request.erase, "--erase");
  refuse_unless(method.honours.swaps, request.edits == EditKinds::swap, "--edits swap");
  refuse_unless(method.honours.keep, !request.keep.empty(), "--keep");
  refuse_unless(method.honours.freeze, !request.frozen.empty(), "--freeze");
  refuse_unless(method.honours.effort, request.effort.has_value(), "--effort");
  refuse_unless(method.honours.time_limit, request.time_limit_seconds.has_value(), "--time-limit");
  refuse_unless(method.honours.checkpoint, request.checkpoint != nullptr, "--checkpoint");
  refuse_unless(method.honours.min_count, request.thresholds.min_count.has_value(), "--min-count");
  for (const auto& setting : request.tuning) {
    refuse_unless(std::ranges::count(method.tuning, setting.first) > 0, true, "--set " + setting.first);
  }
}

void ask_for_swaps(HidingRequest& request) {
  if (request.edits.value_or(EditKinds::swap) != EditKinds::swap) {
    throw input_error("--within says which rows may swap items, so it needs swaps; drop --edits");
  }
  request.edits = EditKinds::swap;
}

Criteria criteria_of(const HidingRequest& request, Count examples) {
  Criteria criteria{.thresholds = request.thresholds,
                    .margin = request.margin,
                    .limits = request.limits,
                    .secrets = request.secrets,
                    .keep = request.keep,
                    .examples = examples,
                    .time_limit_seconds = request.time_limit_seconds,
                    .erase = request.erase};
  for (RulePattern& secret : criteria.secrets) {
    secret.covers_telling = !request.literal;
    secret.covers_itemset = request.erase;
  }
  return criteria;
}

Pipeline::Pipeline(Runtime& runtime, Database& data, const HidingRequest& request, Count examples)
    : runtime_(runtime),
      data_(data),
      data_key_(key_of(runtime.ranks, data)),
      frozen_(request.frozen),
      baseline_(runtime, data, drawn_criteria(request, examples)),
      columns_(columns_to_respect(runtime, data, request)) {}

// A recipient may guess the seed, but lacks the original rows.
std::uint64_t Pipeline::depth_key(std::uint64_t seed) const { return hash_with(data_key_, seed); }

Criteria Pipeline::drawn_criteria(const HidingRequest& request, Count examples) const {
  Criteria criteria = criteria_of(request, examples);
  if (request.margin.numerator > 0 && !request.erase) criteria.depth_key = depth_key(request.seed);
  criteria.lasting_key = request.lasting_key;
  return criteria;
}

// The items that a secret names can hide all the rules that it covers.
Itemset Pipeline::items_at_stake() const {
  std::vector<bool> is_at_stake(data_.dictionary.size());
  // Erasing one secret may bring out another that was within chance.
  for (const RulePattern& secret : baseline_.criteria().secrets) {
    for (const Item item : secret.covers_itemset ? without(secret.named.whole(), frozen_) : Itemset())
      is_at_stake[item] = true;
  }
  for (const SecretRule& found : baseline_.secret_rules()) {
    if (!found.is_exposed()) continue;
    const RulePattern& secret = baseline_.criteria().secrets[found.secret];
    const Itemset named = without(secret.named.whole(), frozen_);
    const bool names_suffice = has_two_sides(secret) && !named.empty();
    for (const Item item : names_suffice ? named : without(found.rule.whole(), frozen_)) is_at_stake[item] = true;
  }
  Itemset items;
  for (Item item = 0; item < is_at_stake.size(); ++item) {
    if (is_at_stake[item]) items.push_back(item);
  }
  return items;
}

HidingProblem Pipeline::problem_for(const HidingRequest& request) {
  const Communicator& ranks = runtime_.ranks;
  const auto started = std::chrono::steady_clock::now();
  if (baseline_.criteria().depth_key) baseline_.draw_depths(ranks, data_, depth_key(request.seed));
  const Itemset at_stake = items_at_stake();
  const EditKinds edits = request.edits.value_or(default_edits(request, at_stake, columns_));
  const SecretSearch with_room{room_for_insertions, true};
  std::vector<SecretRule> sensitive = edits == EditKinds::remove || request.erase
                                          ? baseline_.secret_rules()
                                          : find_secret_rules(ranks, data_, baseline_.criteria(), with_room);
  return {.request = request,
          .data = data_,
          .frequent = baseline_.frequent(),
          .stated = request.thresholds.for_rows(data_.rows.total_rows),
          .secrets = baseline_.criteria().secrets,
          .sensitive = merged(fewer_secret_rules(std::move(sensitive), baseline_.criteria().secrets,
                                                 data_.rows.total_rows, most_secret_rules_of_row)),
          .items_at_stake = at_stake,
          .edits = edits,
          .columns = columns_,
          .private_key = depth_key(request.seed),
          .started = started,
          .erasure = baseline_.erasure()};
}

// Edits can create a rule that a secret covers, or fall short of the caller's further demands. The rule then joins
// the sensitive rules, and the method starts again.
HidingPlan Pipeline::run_method(HidingProblem problem) const {
  const HidingRequest& request = problem.request;
  if (request.erase) {
    const bool has_work = baseline_.has_rule_to_hide() || !request.sent.empty();
    return has_work ? hiding_method(request.method).plan(runtime_, problem) : HidingPlan();
  }
  put_at_stake(request.first_demands, problem);
  problem.sensitive.insert(problem.sensitive.end(), request.first_demands.begin(), request.first_demands.end());
  problem.sensitive = merged(std::move(problem.sensitive));
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    const bool has_work = std::ranges::any_of(problem.sensitive, &SecretRule::is_exposed);
    HidingPlan plan = has_work ? hiding_method(request.method).plan(runtime_, problem) : HidingPlan();
    std::vector<SecretRule> created = created_secrets(runtime_.ranks, problem, baseline_.criteria(), plan);
    if (created.empty() && request.further_demands) {
      created = request.further_demands(plan, problem.private_key);
      put_at_stake(created, problem);
    }
    if (created.empty()) return plan;
    created.insert(created.end(), problem.sensitive.begin(), problem.sensitive.end());
    problem.sensitive = merged(std::move(created));
  }
  throw hiding_error(fmt::format("the edits of --method {} keep creating rules that a secret covers; use {}",
                                 request.method,
                                 request.literal ? "the default method" : "the default method or --literal"));
}

CheckedPlan Pipeline::plan(const HidingRequest& request) {
  const Communicator& ranks = runtime_.ranks;
  check_request(request);
  HidingPlan plan = run_method(problem_for(request));
  std::ranges::sort(plan.edits);
  RowChanges changes =
      plan.rebuilt ? compare_rows(ranks, data_, *plan.rebuilt) : changes_made_by(ranks, plan.edits, data_.dictionary);
  const Itemset edited = changes.edited_items(data_.dictionary);
  if (without(edited, frozen_) != edited) throw method_fault(request, "edits a frozen item");
  if (empties_a_row(ranks, plan, data_.rows)) throw method_fault(request, "has an emptied row");
  return {std::move(plan), std::move(changes)};
}

void Pipeline::apply(CheckedPlan& checked) {
  if (checked.plan.rebuilt) {
    data_ = std::move(*checked.plan.rebuilt);
  } else {
    runtime_.ranks.agree([&] { apply_edits(checked.plan.edits, data_.rows); });
  }
}

Verdict Pipeline::judge(const Database& release, const CheckedPlan& checked) const {
  return baseline_.judge(runtime_, release, checked.changes, checked.plan.unknowns);
}

Verdict Pipeline::try_out(const CheckedPlan& checked) {
  if (checked.plan.rebuilt) return judge(*checked.plan.rebuilt, checked);
  runtime_.ranks.agree([&] { apply_edits(checked.plan.edits, data_.rows); });
  try {
    Verdict verdict = judge(data_, checked);
    apply_edits(reversed(checked.plan.edits), data_.rows);
    return verdict;
  } catch (const Error&) {
    apply_edits(reversed(checked.plan.edits), data_.rows);
    throw;
  }
}

void require_sound(const Verdict& verdict, const HidingRequest& request, std::string_view secrets_name,
                   std::string_view keep_name) {
  if (!verdict.is_hidden()) {
    throw method_fault(request,
                       fmt::format("still holds a secret ({}, {})", secrets_name, line_list(verdict.exposed_lines())));
  }
  if (!verdict.is_sound()) {
    throw method_fault(request,
                       fmt::format("loses a rule to keep ({}, {})", keep_name, line_list(verdict.broken_keeps)));
  }
}

}  // namespace ruleveil
