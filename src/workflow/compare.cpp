#include "workflow/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "hiding/method.hpp"
#include "hiding/pipeline.hpp"
#include "report/ranking.hpp"
#include "workflow/job_inputs.hpp"
#include "workflow/label_check.hpp"
#include "workflow/part_check.hpp"
#include "workflow/sweep.hpp"

namespace ruleveil {
namespace {

using Clock = std::chrono::steady_clock;

bool takes_setting(const HidingMethod& method, const std::string& name) {
  return std::ranges::count(method.tuning, name) > 0;
}

// Effort and settings go to the methods that have a use for them. What the release must be like goes to all. A method
// that cannot stop with its best release at the time limit gets a deadline from now.
HidingRequest request_for(const HidingMethod& method, HidingRequest request, Count run) {
  constexpr double longest_seconds = 1e9;  // that the clock can add
  request.method = method.name;
  request.seed += run;
  if (!method.honours.effort) request.effort.reset();
  if (!method.honours.time_limit && request.time_limit_seconds) {
    const std::chrono::duration<double> limit(std::min(*request.time_limit_seconds, longest_seconds));
    request.deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(limit);
    request.time_limit_seconds.reset();
  }
  std::erase_if(request.tuning, [&](const auto& setting) { return !takes_setting(method, setting.first); });
  return request;
}

std::vector<HidingMethod> chosen_methods(const CompareJob& job) {
  std::vector<HidingMethod> methods;
  methods.reserve(job.methods.size());
  for (const std::string& name : job.methods) methods.push_back(hiding_method(name));
  if (methods.empty()) methods = hiding_methods();
  for (const auto& setting : job.request.tuning) {
    if (std::ranges::any_of(methods, [&](const auto& method) { return takes_setting(method, setting.first); }))
      continue;
    throw input_error(fmt::format("none of the methods takes --set {}", setting.first));
  }
  return methods;
}

struct Attempt {
  ComparedTrial outcome;
  bool was_refused = false;  // the method does not suit this data or request
};

Attempt attempt(Runtime& runtime, Pipeline& pipeline, const HidingMethod& method, const HidingRequest& common,
                Count run, const Database& data) {
  const auto start = Clock::now();
  const HidingRequest request = request_for(method, common, run);
  Attempt result{{.trial = {.method = request.method, .seed = request.seed, .is_table = data.is_table()}}};
  ComparedTrial& outcome = result.outcome;
  std::optional<CheckedPlan> plan;
  const auto failing_softly = [&](const std::function<void()>& step) {
    try {
      step();
    } catch (const Error& error) {
      if (error.status() == ExitStatus::machine_failure) throw;
      outcome.failure = error.what();
      result.was_refused = !plan && error.status() == ExitStatus::bad_input;
    }
  };
  runtime.begin_phase("search");
  failing_softly([&] { plan = pipeline.plan(request); });
  const auto elapsed = std::chrono::ceil<std::chrono::microseconds>(Clock::now() - start);
  outcome.seconds = double(runtime.ranks.maximum(Count(elapsed.count()))) / 1e6;
  outcome.over_time = common.time_limit_seconds && outcome.seconds >= *common.time_limit_seconds;
  if (!plan) return result;
  runtime.begin_phase("verify");
  outcome.trial.account = plan->plan.account;
  failing_softly([&] { outcome.trial.verdict = pipeline.try_out(*plan); });
  return result;
}

// Only the best trial keeps its lists of rules, so that memory does not grow with the number of trials.
void enter(ComparedTrial outcome, Comparison& comparison) {
  const auto cost = [](const Verdict& verdict) {
    return std::array{verdict.tally.lost + verdict.tally.ghost, verdict.edits()};
  };
  std::optional<std::size_t> beaten = comparison.trials.size();
  const Verdict& verdict = comparison.trials.emplace_back(std::move(outcome)).trial.verdict;
  if (comparison.trials.back().is_sound() && comparison.trials.back().step == 0 &&
      (!comparison.best || cost(verdict) < cost(comparison.trials[*comparison.best].trial.verdict))) {
    std::swap(beaten, comparison.best);
  }
  if (!beaten) return;
  Verdict& trimmed = comparison.trials[*beaten].trial.verdict;
  trimmed.dictionary = {};
  trimmed.secrets.clear();
  RuleTally& tally = trimmed.tally;
  for (auto* list : {&tally.lost_examples, &tally.ghost_examples, &tally.kept_examples}) list->clear();
}

// Returns whether there was anything to hide. A sweep goes on through a step where there is not.
bool run_step(Runtime& runtime, const CompareJob& job, std::size_t step, HidingRequest request, LoadedDatabase& data,
              Comparison& comparison) {
  runtime.begin_phase("mine");
  Pipeline pipeline(runtime, data.database, request, job.reports.empty() || step > 0 ? 0 : searchable_rules);
  if (!job.sweep.is_given()) require_work(job, pipeline.baseline());
  check_rules_hold(runtime, job, pipeline.baseline());
  const LabelCheck labels(runtime, data, pipeline.baseline().criteria());
  const PartCheck parts(runtime, data, pipeline.baseline().criteria());
  request.further_demands = parts.demands(labels.demands());
  for (const HidingMethod& method : chosen_methods(job)) {
    for (Count run = 0; run < job.seeds; ++run) {
      Attempt tried = attempt(runtime, pipeline, method, request, run, data.database);
      if (tried.was_refused && job.methods.empty()) {
        runtime.progress.note(fmt::format("left out {}: {}", method.name, tried.outcome.failure));
        break;
      }
      tried.outcome.step = step;
      enter(std::move(tried.outcome), comparison);
    }
  }
  return pipeline.baseline().has_rule_to_hide();
}

}  // namespace

Comparison run_compare(Runtime& runtime, const CompareJob& job) {
  chosen_methods(job);
  if (!job.value.empty()) throw input_error("--value needs a release, which compare does not write; give it to hide");
  check_paths(runtime.ranks, paths_of(job), {".json", ".html", ".csv"});
  auto [data, common] = read_inputs(runtime, job);
  std::vector<HidingRequest> requests;
  for (std::size_t step = 0; step < job.sweep.values.size(); ++step)
    requests.push_back(request_at(job.sweep, step, common));

  Comparison comparison{.labels = labels_of(data), .sweep = job.sweep};
  for (std::size_t step = 0; step < requests.size(); ++step) {
    if (run_step(runtime, job, step, requests[step], data, comparison) || !job.sweep.is_given()) continue;
    runtime.progress.note(fmt::format("nothing needs hiding at {}={}", job.sweep.name(), value_at(job.sweep, step)));
  }
  if (comparison.trials.empty()) throw input_error("no method suits this request; run `hide` to see why");
  publish_reports(runtime, job, comparison);
  return comparison;
}

}  // namespace ruleveil
