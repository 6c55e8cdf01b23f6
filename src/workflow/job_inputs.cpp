#include "workflow/job_inputs.hpp"

#include "hiding/pipeline.hpp"
#include "io/row_groups.hpp"
#include "io/rule_reader.hpp"
#include "workflow/case_check.hpp"
#include "workflow/named_items.hpp"

namespace ruleveil {

JobInputs read_inputs(Runtime& runtime, const RuleJob& job) {
  runtime.begin_phase("read");
  const Communicator& ranks = runtime.ranks;
  const RuleFile secrets = read_rule_file(ranks, job.rules_path, job.reading);
  const RuleFile keep = job.keep_path.empty() ? RuleFile() : read_rule_file(ranks, job.keep_path, job.reading);
  JobInputs inputs{read_database(runtime, job.data, job.reading), job.request};
  check_value(runtime, job, inputs.data);
  const Dictionary& dictionary = inputs.data.database.dictionary;
  inputs.request.secrets = resolve_rules(ranks, secrets, inputs.data);
  inputs.request.keep = resolve_rules(ranks, keep, inputs.data);
  if (inputs.request.keep.size() != keep.rules.size()) {
    throw input_error(keep.name + ": a rule to keep cannot stand for a whole column; name its values");
  }
  if (!job.within.empty()) ask_for_swaps(inputs.request);
  if (inputs.request.edits.value_or(job.request.erase ? EditKinds::swap : EditKinds::remove) == EditKinds::swap) {
    inputs.request.within = group_rows(ranks, inputs.data, job.within);
  }
  inputs.request.frozen =
      items_or_columns_named(job.freeze, "--freeze", inputs.data.database, job.reading.fold_case, inputs.data.labels);
  inputs.request.part_of_item = parts_to_keep(inputs.data);
  CaseCheck{job.rules_path, inputs.request.secrets, dictionary, job.match_case}.refuse_variants(dictionary, "the data");
  return inputs;
}

ItemLabels labels_of(const LoadedDatabase& data) {
  ItemLabels labels;
  for (Item item = 0; item < data.labels.size(); ++item) {
    if (!data.labels[item].empty()) labels.emplace(data.database.dictionary.name(item), data.labels[item]);
  }
  return labels;
}

}  // namespace ruleveil
