#include "fuzz/targets.hpp"
#include "hiding/hide.hpp"
#include "io/sealed_file.hpp"
#include "mining/frequent.hpp"
#include "support/examples.hpp"
#include "workflow/checkpoint.hpp"

// What a search saves changes with the search, so an input is not a checkpoint but damage to a fresh one: a letter
// for the job, and then patches.
namespace ruleveil::fuzz {
namespace {

struct Job {
  Database data = test::database_of({}, test::rows_of("abc abcd abd abce ab acd bce cde bd ace"));
  HidingRequest request;
  ItemsetTable frequent;
  std::string payload;  // of its checkpoint after one generation

  Job(const std::string& method, EditKinds edits) {
    request = {.method = method, .thresholds = {Fraction{3, 10}, {}, Fraction{7, 10}}, .margin = {}, .edits = edits};
    request.secrets = {{test::rule_of("a>b")}, {test::rule_of("e>c")}};
    request.effort = 0.1;
    request.tuning = {{"work", "1"}, {"population", "2"}};
    Runtime runtime = lone_runtime();
    frequent = mine_frequent(runtime, data.rows, data.dictionary.size(), 3, {});
    const std::string path = scratch_path(method + " checkpoint");
    run(path);
    payload = read_sealed({}, path, {"checkpoint"});
  }

  HidingPlan run(const std::string& path) const {
    Runtime runtime = lone_runtime();
    CheckpointFile checkpoint(runtime, path);
    checkpoint.bind(data, request);
    HidingRequest resumed = request;
    resumed.checkpoint = &checkpoint;
    return plan_hiding(runtime, data, ItemsetIndex(frequent), resumed);
  }
};

}  // namespace

void resume_search(std::string_view input) {
  static const Job cuckoos("cuckoo", EditKinds::both);
  static const Job masses("gsa", EditKinds::remove);
  const Job& job = input.starts_with('g') ? masses : cuckoos;
  const std::string payload = damaged(job.payload, input.substr(input.empty() ? 0 : 1));
  Database release = job.data;
  apply_edits(job.run(sealed("checkpoint", payload)).edits, release.rows);
  require_well_formed(release);
}

}  // namespace ruleveil::fuzz
