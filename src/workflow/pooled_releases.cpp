#include "workflow/pooled_releases.hpp"

#include <fmt/core.h>

#include <set>

#include "hiding/renumbering.hpp"
#include "hiding/versions.hpp"
#include "io/delivery_text.hpp"
#include "io/rereading.hpp"
#include "workflow/given_release.hpp"
#include "workflow/release_matcher.hpp"

namespace ruleveil {
namespace {

constexpr std::size_t no_release = std::numeric_limits<std::size_t>::max();

// The releases so far, beside the data's rows. They are numbered by the names of the data and of all of them.
class Pool {
 public:
  Pool(const Communicator& ranks, const Database& data, const Baseline& baseline, std::vector<Leak>& leaks)
      : ranks_(ranks),
        data_(data),
        names_(data.dictionary),
        criteria_(baseline.criteria()),
        erasure_(baseline.erasure()),
        rules_(rules_to_watch(baseline)),
        smallest_holder_(data.rows.size(), no_release),
        leaks_(leaks) {}

  void add(const std::string& path, const Dictionary& names, PlacedRows placed) {
    widen(joined(names_, names));
    Renumbering(names, names_).apply(placed.rows.items);
    const Partition own = chosen_rows(ranks_, placed.rows, [&](Count row) { return placed.has(row); });
    add_mined(path, own);
    judge_differences(path, placed);
    latest_ = overlaid(ranks_, latest_, placed);
    Partition united_rows;
    for (Count row = 0; row < placed.rows.size(); ++row) {
      united_rows.append(is_released(row) ? united(union_[row], placed.rows[row]) : united({}, placed.rows[row]));
      // Taking a smaller file from a larger one leaves a delivery, in whichever order they are given.
      if (placed.has(row) && (!is_released(row) || own.total_rows < sizes_[smallest_holder_[row]]))
        smallest_holder_[row] = sizes_.size();
    }
    union_ = std::move(united_rows);
    sizes_.push_back(own.total_rows);
  }

  Database finish(const std::vector<std::string>& paths) {
    judge_runs(paths);
    if (has_versions_) add_mined("the union of each row's versions", released(union_));
    return {names_, released(latest_), names_ == data_.dictionary ? data_.columns : Columns()};
  }

 private:
  bool is_released(Count row) const { return smallest_holder_[row] != no_release; }
  Partition released(const Partition& rows) const {
    return chosen_rows(ranks_, rows, [&](Count row) { return is_released(row); });
  }

  void widen(Dictionary names) {
    const Renumbering renumbering(names_, names);
    renumbering.apply(latest_.items);
    renumbering.apply(union_.items);
    for (RulePattern& secret : criteria_.secrets) renumbering.apply(secret);
    for (WatchedRule& watched : rules_) renumbering.apply(watched.rule);
    names_ = std::move(names);
  }

  // A secret that one way of mining gives is not listed under the next.
  void add_mined(const std::string& source, std::vector<Count> lines) {
    std::erase_if(lines, [&](Count line) { return !mined_lines_.insert(line).second; });
    if (!lines.empty()) leaks_.push_back({"a secret shows in " + source, std::move(lines)});
  }
  void add_mined(const std::string& source, const Partition& rows) {
    for (const ExposedRun& run : find_exposed_runs(ranks_, names_, {&rows}, criteria_, erasure_, Runs::all))
      add_mined(source, run.lines);
  }

  void judge_differences(const std::string& path, const PlacedRows& placed) {
    const auto differs = [&](Count row) {
      return placed.has(row) && is_released(row) && !std::ranges::equal(placed.rows[row], latest_[row]);
    };
    RowVersions versions{chosen_rows(ranks_, data_.rows, differs)};
    if (versions.truth.total_rows == 0) return;
    has_versions_ = true;
    Renumbering(data_.dictionary, names_).apply(versions.truth.items);
    versions.first = chosen_rows(ranks_, latest_, differs);
    versions.second = chosen_rows(ranks_, placed.rows, differs);
    std::vector<Count> lines = lines_shown_by_differences(ranks_, versions, rules_);
    if (lines.empty()) return;
    leaks_.push_back({fmt::format("the rows in which {} differs from an earlier release point at a secret", path),
                      std::move(lines)});
  }

  void judge_runs(const std::vector<std::string>& paths) {
    std::deque<Partition> added;
    Deliveries deliveries;
    std::vector<std::string> adding_paths;
    for (std::size_t release = 0; release < paths.size(); ++release) {
      added.push_back(chosen_rows(ranks_, latest_, [&](Count row) { return smallest_holder_[row] == release; }));
      if (added.back().total_rows == 0) continue;
      deliveries.push_back(&added.back());
      adding_paths.push_back(paths[release]);
    }
    if (deliveries.size() == 1) return;
    for (const ExposedRun& run : find_exposed_runs(ranks_, names_, deliveries, criteria_, erasure_, Runs::all))
      add_mined(name_of_run(run, adding_paths), run.lines);
  }

  const Communicator& ranks_;
  const Database& data_;
  Dictionary names_;
  Criteria criteria_;
  const ErasureBaseline* erasure_;
  std::vector<WatchedRule> rules_;
  Partition latest_;
  Partition union_;
  std::vector<std::size_t> smallest_holder_;  // by local row: the release with the fewest rows that has it
  std::vector<Count> sizes_;                  // by release
  bool has_versions_ = false;
  std::set<Count> mined_lines_;
  std::vector<Leak>& leaks_;
};

// Nothing for a file in another layout, or one that lacks them: its rows then go by their positions.
std::optional<IdList> ids_of_release(Runtime& runtime, const std::string& path, const Origin& data) {
  if (!releases_ids(data) || data.options.release.layout.value_or(data.text->shape.layout) != data.text->shape.layout)
    return std::nullopt;
  if (!can_read_twice(runtime.ranks, path))
    throw input_error(path + " is read twice, to match its rows by id; give it as a file, not a pipe");
  try {
    return read_release_text(runtime, path, data).ids;
  } catch (const Error& error) {
    if (error.status() != ExitStatus::bad_input) throw;
    return std::nullopt;
  }
}

}  // namespace

std::string name_of_run(const ExposedRun& run, const std::vector<std::string>& paths) {
  if (run.first < run.last) return fmt::format("the deliveries {} to {} together", paths[run.first], paths[run.last]);
  return run.first == 0 ? paths.front() : fmt::format("the rows that {} added", paths[run.first]);
}

Database pool_releases(Runtime& runtime, const VerifyJob& job, const LoadedDatabase& data, const HidingRequest& request,
                       const Baseline& baseline, const VisitRelease& visit, std::vector<Leak>& leaks) {
  const auto read = [&](const std::string& path) {
    Database release = read_given_release(runtime, path, job, data, request);
    visit(path, release);
    return release;
  };
  if (job.releases.size() == 1) return read(job.releases.front());
  ReleaseMatcher matcher(runtime.ranks, data, request.secrets, ReleaseMatcher::NewItems::are_allowed);
  Pool pool(runtime.ranks, data.database, baseline, leaks);
  for (const std::string& path : job.releases) {
    const Database release = read(path);
    runtime.begin_phase("combine the releases");
    std::optional<IdList> ids = ids_of_release(runtime, path, *data.origin);
    if (ids && runtime.ranks.any(ids->size() != release.rows.size())) ids.reset();
    pool.add(path, release.dictionary, matcher.match(path, release, ids));
  }
  return pool.finish(job.releases);
}

}  // namespace ruleveil
