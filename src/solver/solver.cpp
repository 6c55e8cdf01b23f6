#include "ruleveil/solver.hpp"

#include <algorithm>
#include <set>

#include "core/soundness.hpp"
#include "hiding/pipeline.hpp"
#include "mining/frequent.hpp"
#include "mining/rules.hpp"
#include "parallel/native.hpp"
#include "parallel/rows.hpp"
#include "solver/field_names.hpp"

namespace ruleveil {
namespace {

void check_rows(const Partition& rows, const Dictionary& dictionary) {
  if (rows.offsets.empty() || rows.offsets.front() != 0 || rows.offsets.back() != Count(rows.items.size()) ||
      !std::ranges::is_sorted(rows.offsets)) {
    throw input_error("a partition's offsets must rise from 0 to the number of its items");
  }
  for (Count row = 0; row < rows.size(); ++row) {
    if (!is_itemset(rows[row], dictionary.size()))
      throw input_error("a row's items must ascend and be in the dictionary");
  }
}

bool is_share(Fraction share) {
  return share.denominator > 0 && share.numerator >= 0 && share.numerator <= share.denominator;
}

void check_job(const Communicator& ranks, const Database& data, const StatedThresholds& thresholds) {
  if (ranks.sum(data.rows.size()) != data.rows.total_rows) throw input_error("make a database with Solver::adopt");
  if (data.is_table() &&
      (data.columns.of_item.size() != data.dictionary.size() ||
       std::ranges::any_of(data.columns.of_item, [&](auto column) { return column >= data.columns.names.size(); }))) {
    throw input_error("in a table, every item needs a column");
  }
  if (!thresholds.confidence) throw input_error("the thresholds need a confidence");
  if (!is_share(*thresholds.confidence) || !is_share(thresholds.support.value_or(Fraction{}))) {
    throw input_error("the support and the confidence must be fractions from 0 to 1");
  }
}

// A rule's line, by which errors and the verdict point to it, is its place in the list, counted from 1.
std::vector<RulePattern> checked_patterns(std::vector<RulePattern> patterns, const Dictionary& dictionary) {
  Count line = 0;
  for (RulePattern& pattern : patterns) {
    Rule& rule = pattern.named;
    normalize(rule.antecedent);
    normalize(rule.consequent);
    if ((rule.antecedent.empty() && !pattern.open_antecedent) ||
        (rule.consequent.empty() && !pattern.open_consequent) || !is_itemset(rule.whole(), dictionary.size()) ||
        rule.whole().size() != rule.antecedent.size() + rule.consequent.size()) {
      throw input_error("a rule needs two sides that share no item, all of them in the dictionary");
    }
    pattern = {rule, pattern.open_antecedent, pattern.open_consequent, ++line};
  }
  return patterns;
}

void check_limits(const MiningLimits& limits) {
  if (std::min({limits.max_length, limits.max_consequent, limits.max_itemsets, limits.max_rules,
                limits.max_memory_megabytes}) > 0)
    return;
  throw input_error("every limit must be at least 1");
}

// The part of a request that says what a release must be like.
template <class Options>
HidingRequest request_for(const Database& data, const StatedThresholds& thresholds, const std::vector<Rule>& secrets,
                          const Options& options) {
  if (!is_share(options.margin) || options.margin.numerator == options.margin.denominator) {
    throw input_error("the margin must be a fraction from 0 to less than 1");
  }
  check_limits(options.limits);
  if (options.examples < 0) throw input_error("the number of examples cannot be negative");
  std::vector<RulePattern> patterns;
  patterns.reserve(secrets.size() + options.patterns.size());
  for (const Rule& secret : secrets) patterns.push_back({secret});
  patterns.insert(patterns.end(), options.patterns.begin(), options.patterns.end());
  return {.thresholds = thresholds,
          .margin = options.margin,
          .literal = options.literal,
          .erase = options.erase,
          .limits = options.limits,
          .secrets = checked_patterns(std::move(patterns), data.dictionary),
          .keep = checked_patterns(options.keep, data.dictionary)};
}

void add_search_options(const HidingOptions& options, const Dictionary& dictionary, HidingRequest& request) {
  request.method = options.method;
  request.frozen = options.freeze;
  request.edits = options.edits;
  request.seed = options.seed;
  request.effort = options.effort;
  request.time_limit_seconds = options.time_limit;
  request.tuning = options.set;
  normalize(request.frozen);
  if (!is_itemset(request.frozen, dictionary.size())) throw input_error("an item to freeze is not in the dictionary");
  const bool are_positive = options.effort.value_or(1) > 0 && options.time_limit.value_or(1) > 0;
  if (!are_positive) throw input_error("the effort and the time limit must be above 0");
}

Findings findings_of(Verdict verdict) {
  Findings findings{.rules = verdict.tally.rules,
                    .visible = verdict.visible,
                    .lost = verdict.tally.lost,
                    .ghost = verdict.tally.ghost,
                    .removed = verdict.changes.removed,
                    .added = verdict.changes.added,
                    .rows_changed = verdict.changes.rows_changed};
  findings.verdict = std::move(verdict);
  return findings;
}

// Passes on what the layers below report, in the library's words.
class Listener : public Progress {
 public:
  explicit Listener(Progress* caller) : caller_(caller != nullptr ? caller : &silence_) {}

  void begin(std::string_view phase) override { caller_->begin(phase); }
  void advance(Count done, Count total) override { caller_->advance(done, total); }
  void note(std::string_view text) override { caller_->note(with_field_names(text)); }

 private:
  Progress silence_;
  Progress* caller_;
};

template <class Job>
auto naming_fields(const Job& job) {
  try {
    return job();
  } catch (const Error& error) {
    throw Error(error.status(), with_field_names(error.what()));
  }
}

}  // namespace

struct Solver::State {
  State(Communicator ranks, Progress* caller) : listener(caller), runtime(std::move(ranks), listener) {}

  Listener listener;
  Runtime runtime;
};

Solver::Solver(MPI_Comm ranks, Progress* listener)
    : state_(std::make_unique<State>(duplicate_communicator(ranks), listener)) {}
Solver::Solver(Progress* listener) : state_(std::make_unique<State>(Communicator(), listener)) {}
Solver::~Solver() = default;

Database Solver::adopt(const std::vector<std::vector<std::string>>& own_rows) {
  std::set<std::string> own_names;
  for (const auto& row : own_rows) own_names.insert(row.begin(), row.end());
  ByteWriter packed;
  for (const std::string& name : own_names) packed.put(name);
  const std::string gathered = state_->runtime.ranks.all_gather(packed.bytes());
  std::vector<std::string> names;
  for (ByteReader reader(gathered, "the item names"); !reader.at_end();) names.push_back(reader.get<std::string>());

  Dictionary dictionary(std::move(names));
  Partition rows;
  for (const auto& row : own_rows) {
    Itemset items(row.size());
    std::ranges::transform(row, items.begin(), [&](const std::string& name) { return *dictionary.find(name); });
    normalize(items);
    rows.append(items);
  }
  return adopt(std::move(dictionary), std::move(rows));
}

Database Solver::adopt(Dictionary dictionary, Partition own_rows) {
  const Communicator& ranks = state_->runtime.ranks;
  const std::string names = ByteWriter().put(dictionary.names()).bytes();
  std::string names_on_root = names;
  ranks.broadcast(names_on_root);
  ranks.agree([&] {
    if (names != names_on_root) throw input_error("the dictionary must be the same on every rank");
    check_rows(own_rows, dictionary);
  });
  number_rows(ranks, own_rows);
  return {std::move(dictionary), std::move(own_rows)};
}

std::vector<MinedRule> Solver::mine(const Database& data, const StatedThresholds& thresholds,
                                    const MiningLimits& limits) {
  return naming_fields([&] {
    check_job(state_->runtime.ranks, data, thresholds);
    check_limits(limits);
    const Thresholds exact = thresholds.for_rows(data.rows.total_rows);
    const ItemsetTable frequent =
        mine_frequent(state_->runtime, data.rows, data.dictionary.size(), exact.least_count(), limits);
    std::vector<MinedRule> rules;
    for_each_rule(ItemsetIndex(frequent), 0, frequent.size(), exact, limits, [&](const RuleView& view) {
      rules.push_back({view.rule(), view.counts});
      limits.check_rules(Count(rules.size()));
    });
    return rules;
  });
}

Release Solver::hide(const Database& data, const StatedThresholds& thresholds, const std::vector<Rule>& secrets,
                     const HidingOptions& options) {
  return naming_fields([&] {
    Runtime& runtime = state_->runtime;
    check_job(runtime.ranks, data, thresholds);
    HidingRequest request = request_for(data, thresholds, secrets, options);
    add_search_options(options, data.dictionary, request);
    if (options.within) {
      if (runtime.ranks.any(std::ssize(*options.within) != data.rows.size()))
        throw input_error("--within needs a key for each row");
      request.within = options.within;
      ask_for_swaps(request);
    }
    check_request(request);
    Release release{data};
    runtime.begin_phase("mine");
    Pipeline pipeline(runtime, release.database, request, options.examples);
    runtime.begin_phase("search");
    CheckedPlan checked = pipeline.plan(request);
    pipeline.apply(checked);
    runtime.begin_phase("verify");
    release.findings = findings_of(pipeline.judge(release.database, checked));
    require_sound(release.findings.verdict, request, "the secrets", "keep");
    release.edits = std::move(checked.plan.edits);
    for (const std::string& note : checked.plan.account.notes) release.notes.push_back(with_field_names(note));
    return release;
  });
}

Findings Solver::verify(const Database& data, const Database& release, const StatedThresholds& thresholds,
                        const std::vector<Rule>& secrets, const VerifyOptions& options) {
  return naming_fields([&] {
    check_job(state_->runtime.ranks, data, thresholds);
    check_job(state_->runtime.ranks, release, thresholds);
    const Criteria criteria = criteria_of(request_for(data, thresholds, secrets, options), options.examples);
    return findings_of(verify_release(state_->runtime, data, release, criteria));
  });
}

}  // namespace ruleveil
