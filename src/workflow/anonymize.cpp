#include "workflow/anonymize.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "io/dependent_columns.hpp"
#include "io/text/records.hpp"
#include "records/anonymity.hpp"
#include "report/phrases.hpp"

namespace ruleveil {
namespace {

using records::ColumnList;

records::AnonymityRequest request_of(const AnonymizeJob& job, const CellTable& table, const ColumnList& dropped) {
  records::AnonymityRequest request{.quasi = records::columns_named(table, job.quasi, "--quasi"),
                                    .least_rows = job.least_rows,
                                    .row_budget = job.row_budget,
                                    .fold_case = job.reading.fold_case};
  if (request.quasi.empty()) throw input_error("--quasi names no column; list them like age,job,marital");
  records::require_apart(table, request.quasi, dropped, "--quasi and --drop");
  for (const AnonymizeJob::Diverse& diverse : job.diverse) {
    const std::size_t column = table.find_column(diverse.column, "--diverse");
    records::require_apart(table, {column}, request.quasi, "--diverse and --quasi");
    records::require_apart(table, {column}, dropped, "--diverse and --drop");
    request.diverse.push_back({column, diverse.least});
  }
  return request;
}

void refuse_giveaway(const Communicator& ranks, const CellTable& table, const ColumnList& unchanged,
                     const records::AnonymityRequest& request) {
  const auto found = find_dependence(ranks, table, unchanged, request.quasi, request.fold_case);
  if (!found) return;
  throw input_error(
      fmt::format("the column {0} determines the quasi-identifier {1}, so releasing it as it is would give {1} back; "
                  "leave it out with --drop {0}, or add it to --quasi",
                  text::shown(table.columns()[found->key]), text::shown(table.columns()[found->value])));
}

RecordRelease described(const AnonymizeJob& job, const CellTable& table, const ColumnList& unchanged,
                        const ColumnList& quasi, const records::Anonymized& result, const records::Census& census) {
  const Count rows = table.total_rows() - result.dropped_rows;
  const double mean_size = double(rows) / double(census.classes);
  const double loss = std::reduce(result.losses.begin(), result.losses.end()) / double(quasi.size());
  std::string losses;
  for (std::size_t place = 0; place < quasi.size(); ++place) {
    losses +=
        fmt::format("{}{} {:.1f}%", place == 0 ? "" : ", ", table.columns()[quasi[place]], 100 * result.losses[place]);
  }
  RecordRelease release{
      job.output,
      {fmt::format("Classes: {} for {}, of {} to {} rows each and {:.1f} on average (k = {}).",
                   grouped_digits(census.classes), counted(rows, "row"), grouped_digits(census.smallest),
                   grouped_digits(census.largest), mean_size, job.least_rows),
       fmt::format("Information loss: {:.1f}% ({}).", 100 * loss, losses),
       fmt::format("Suppressed: {} and {}.", counted(result.suppressed_cells, "cell"),
                   counted(result.dropped_rows, "row")),
       fmt::format("Columns released as they are: {}.", column_names(table, unchanged))},
      {{"rows", table.total_rows()},
       {"release_rows", rows},
       {"k", job.least_rows},
       {"classes", census.classes},
       {"smallest_class", census.smallest},
       {"largest_class", census.largest},
       {"mean_class", mean_size},
       {"information_loss", loss},
       {"discernibility", census.discernibility + result.dropped_rows * table.total_rows()},
       {"suppressed_cells", result.suppressed_cells}}};
  for (const AnonymizeJob::Diverse& diverse : job.diverse) {
    release.lines.push_back(
        fmt::format("Every class has at least {} of {}.", counted(diverse.least, "value"), diverse.column));
  }
  return release;
}

}  // namespace

RecordReport run_anonymize(Runtime& runtime, const AnonymizeJob& job) {
  const Communicator& ranks = runtime.ranks;
  require_delimited(job.output);
  check_record_paths(runtime, job, {job.output});
  RecordSource source(runtime, job, RecordSource::Items::if_judged);
  const CellTable& table = source.table();
  const ColumnList dropped = records::columns_named(table, job.drop, "--drop");
  const ColumnList released = records::columns_without(table, dropped);
  const records::AnonymityRequest request = request_of(job, table, dropped);
  ColumnList unchanged;
  std::ranges::set_difference(released, request.quasi, std::back_inserter(unchanged));
  refuse_giveaway(ranks, table, unchanged, request);

  runtime.begin_phase("generalise");
  records::Anonymized result = records::anonymized(ranks, table, request);
  const std::vector<records::Person> people = records::shuffled(ranks, std::move(result.people), fresh_key());
  Outputs outputs(ranks);
  const CellTable written = records::write_and_read_back(
      runtime, outputs.add(job.output, Audience::recipient), table, released, std::ssize(people),
      [&](Count row, std::size_t column) { return people[row].cells[column]; });
  const records::Census census = records::take_census(ranks, written, released, request);
  if (census.wanting > 0) {
    throw machine_error(fmt::format(
        "as written, {} has classes that are too small or too uniform, so nothing was published", job.output));
  }

  RecordReport report{"anonymize", {described(job, table, unchanged, request.quasi, result, census)}};
  report.releases.front().audit = source.audit(written);
  add_record_reports(job, report, outputs);
  outputs.publish();
  return report;
}

}  // namespace ruleveil
