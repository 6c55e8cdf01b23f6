#include "hiding/priced/clashes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "hiding/lines.hpp"
#include "hiding/patterns.hpp"
#include "mining/counting.hpp"

namespace ruleveil::priced {
namespace {

// The lines of the patterns that match any of the rules.
std::string lines_of(std::span<const RulePattern> patterns, const std::vector<Rule>& rules) {
  std::set<Count> lines;
  for (const RulePattern& pattern : patterns) {
    const auto matches = [&](const Rule& rule) { return pattern.matches(rule.antecedent, rule.consequent); };
    if (std::ranges::any_of(rules, matches)) lines.insert(pattern.line);
  }
  return line_list({lines.begin(), lines.end()});
}

std::vector<Rule> exposed_rules(const HidingProblem& problem) {
  std::vector<Rule> rules;
  for (const SecretRule& secret : problem.sensitive) {
    if (secret.is_exposed()) rules.push_back(secret.rule);
  }
  return rules;
}

Rule rule_of(const Ledger& ledger, TrackedRule rule) {
  const ItemSpan antecedent = ledger[rule.antecedent];
  return {{antecedent.begin(), antecedent.end()}, without(ledger[rule.whole], antecedent)};
}

}  // namespace

std::vector<Rule> rules_to_keep(const Communicator& ranks, const HidingProblem& problem) {
  const HidingRequest& request = problem.request;
  if (request.keep.empty()) return {};
  check_patterns(request.keep, request.limits);
  std::vector<Rule> kept = rules_named_by(request.keep, problem.frequent, problem.stated);
  const std::vector<RuleCounts> counts = count_rules(ranks, problem.data.rows, kept);
  for (std::size_t index = 0; index < kept.size(); ++index) {
    const Rule& rule = kept[index];
    if (!problem.stated.holds(counts[index])) {
      throw input_error(fmt::format("the rule to keep on {} does not hold in the data; drop it or check the thresholds",
                                    lines_of(request.keep, {rule})));
    }
    for (const SecretRule& secret : problem.sensitive) {
      if (!rule.implies(secret.rule.antecedent, secret.rule.consequent)) continue;
      throw hiding_error(fmt::format(
          "the rule to keep on {} clashes with the sensitive rule on {}: wherever the first holds, so does the second; "
          "drop one of them",
          lines_of(request.keep, {rule}), lines_of(problem.secrets, {secret.rule})));
    }
  }
  return kept;
}

Error broken_keeps_error(const HidingProblem& problem, const Ledger& ledger, const std::vector<Count>& counts) {
  std::vector<Rule> broken;
  for (const TrackedRule& rule : ledger.kept) {
    if (!ledger.stated.holds({counts[rule.whole], counts[rule.antecedent]})) broken.push_back(rule_of(ledger, rule));
  }
  std::vector<Rule> rivals = exposed_rules(problem);
  std::erase_if(rivals, [&](const Rule& secret) {
    const Itemset whole = secret.whole();
    return std::ranges::all_of(broken, [&](const Rule& rule) { return without(whole, rule.whole()) == whole; });
  });
  return hiding_error(fmt::format(
      "no edits were found that keep the rules to keep on {} and hide the sensitive rules on {}; drop one of them, "
      "freeze fewer items or raise --effort",
      lines_of(problem.request.keep, broken),
      lines_of(problem.secrets, rivals.empty() ? exposed_rules(problem) : rivals)));
}

Error no_plan_error(const HidingProblem& problem, std::optional<SecretId> stuck_on) {
  const std::string lines =
      lines_of(problem.secrets, stuck_on ? std::vector{problem.sensitive[*stuck_on].rule} : exposed_rules(problem));
  const char* const thaw = problem.request.frozen.empty() ? "" : "take items off --freeze, ";
  if (!problem.request.part_of_item.empty()) {
    return hiding_error(
        fmt::format("no allowed edits can hide the sensitive rules on {}; an order's only line in a part is never "
                    "removed, so {}lower --margin, or make one file of the parts with `convert --join`",
                    lines, thaw));
  }
  if (problem.edits == EditKinds::swap) {
    return hiding_error(
        fmt::format("no swaps can hide the sensitive rules on {}; {}lower --margin, swap --within fewer groups, or "
                    "allow other --edits",
                    lines, thaw));
  }
  if (problem.edits != EditKinds::replace) {
    return hiding_error(fmt::format("no allowed edits can hide the sensitive rules on {}; {}or lower --margin", lines,
                                    problem.request.frozen.empty() ? "allow --edits both " : thaw));
  }
  return hiding_error(fmt::format(
      "no replacement can hide the sensitive rules on {} without giving a row a pair of values that the data hardly "
      "ever shows together, or making a rare value common (see --set growth); {}{}or leave blanks with --edits remove",
      lines, thaw,
      problem.data.is_table() ? "--ignore or --bin the columns that have many values, "
                              : "lower --margin, give --literal, "));
}

Error cut_short_error(const Error& no_plan) {
  return hiding_error(
      fmt::format("{}. The search ran out of time, so a longer --time-limit may also help", no_plan.what()));
}

}  // namespace ruleveil::priced
