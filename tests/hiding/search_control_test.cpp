#include "hiding/priced/pool_search.hpp"
#include "search_parts.hpp"
#include "support/catch.hpp"

namespace ruleveil::test {
namespace {

struct RememberedCheckpoint : Checkpoint {
  std::optional<std::string> load() override { return saved; }
  void offer(const std::function<std::string()>& state) override { saved = state(); }
  bool is_stop_asked() const override { return false; }

  std::optional<std::string> saved;
};

}  // namespace

TEST_CASE("a resumed search gets its own population, whichever searches come before it") {
  RememberedCheckpoint checkpoint;
  Trial trial;
  trial.request.checkpoint = &checkpoint;
  Dealt dealt({}, trial);
  const auto begin = [](priced::SearchControl& control, Count name) -> Count& {
    return control.begin_search(1, {std::array{name}}).generation;
  };
  priced::SearchControl stopped(dealt.runtime, dealt.problem);
  begin(stopped, 1) = 3;
  begin(stopped, 2) = 5;
  begin(stopped, 2) = 7;
  stopped.offer_checkpoint();

  priced::SearchControl resumed(dealt.runtime, dealt.problem);
  CHECK(begin(resumed, 3) == 0);
  CHECK(begin(resumed, 2) == 5);
  CHECK(begin(resumed, 2) == 7);
  CHECK(begin(resumed, 2) == 0);
}

TEST_CASE("a search with guards is not begun if the time limit leaves too little for its first plan") {
  Trial trial;
  trial.request.time_limit_seconds = 1e6;
  Parts parts(trial);
  parts.settings.work = 1;
  const auto search_needing = [&](double seconds) {
    priced::SearchControl control(parts.dealt.runtime, parts.dealt.problem);
    return search_pool(control, parts.dealt.problem, parts.space, {.has_guards = true, .least_seconds = seconds});
  };
  CHECK(search_needing(1e7).is_slow);
  CHECK(search_needing(1).best.is_valid());
}

TEST_CASE("a search without a plan runs over its time limit only if its tries are quick") {
  Random random({1});
  Trial trial = trial_of_table(random);
  trial.request.frozen = items_of("ad");
  const auto search_with = [&](double seconds, Count usual_work) {
    trial.request.time_limit_seconds = seconds;
    Parts parts(trial);
    parts.settings.usual_work = usual_work;
    priced::SearchControl control(parts.dealt.runtime, parts.dealt.problem);
    priced::PoolOutcome outcome = search_pool(control, parts.dealt.problem, parts.space, {});
    CHECK_FALSE(outcome.best.is_valid());
    CHECK(parts.dealt.problem.sensitive[outcome.stuck_on.value()].rule == rule_of("a>d"));
    return outcome;
  };
  CHECK(search_with(1e-9, 1).is_cut_short);
  CHECK_FALSE(search_with(1e-9, 1'000'000'000).is_cut_short);
  CHECK_FALSE(search_with(1e6, 1).is_cut_short);
}

}  // namespace ruleveil::test
