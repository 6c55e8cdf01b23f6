#include "workflow/sent_releases.hpp"

#include <fmt/core.h>

#include <numeric>

#include "core/random.hpp"
#include "hiding/erasure.hpp"
#include "hiding/row_changes.hpp"
#include "parallel/rows.hpp"

namespace ruleveil {

bool is_in_own_layout(const std::string& path, const LoadedDatabase& data) {
  return format_of(path, data.origin.get()) == FileFormat::own_layout;
}

SentReleases::SentReleases(Runtime& runtime, const HideJob& job, const JobInputs& inputs)
    : runtime_(runtime),
      job_(job),
      data_(inputs.data),
      matcher_(runtime.ranks, data_, inputs.request.secrets, ReleaseMatcher::NewItems::are_refused),
      is_sent_(data_.database.rows.size()) {
  runtime.begin_phase("read what was sent");
  for (const std::string& path : job.sent) add(path);
  const Count new_rows = data_.database.rows.total_rows - row_count_;
  if (new_rows == 0) throw input_error("every row of the data has been sent, so there is nothing to deliver");
  for (const std::string& path : job.releases) {
    if (job.only_new || obstacle_.empty() || !is_in_own_layout(path, data_)) continue;
    throw input_error(
        fmt::format("{} cannot repeat the rows that were sent, since {}; give --only-new", path, obstacle_));
  }
  runtime.progress.note(fmt::format("Read {} from {}; they stay as they were sent, even if the data has changed since",
                                    counted(row_count_, "sent row"),
                                    job.sent.size() == 1 ? job.sent.front() : counted(std::ssize(job.sent), "file")));
}

void SentReleases::add(const std::string& path) {
  const Communicator& ranks = runtime_.ranks;
  const Database& data = data_.database;
  ReleaseText release = read_release_text(runtime_, path, *data_.origin);
  PlacedRows placed = matcher_.match(path, release.database, release.ids);
  rename_items(release.database.dictionary.names(), data.dictionary, placed.rows);

  const auto is_added = [&](Count row) { return placed.has(row) && !is_sent_[row]; };
  const auto is_other_version = [&](Count row) {
    return placed.has(row) && is_sent_[row] && !std::ranges::equal(placed.rows[row], rows_[row]);
  };
  if (const auto row = matcher_.first_row(is_other_version, &placed)) {
    throw input_error(fmt::format(
        "{} has {} in another form than an earlier --sent file, so it cannot be repeated; if both went to one "
        "recipient, `verify` them together to see what they show",
        path, *row));
  }
  const Count rows = release.database.rows.total_rows;
  const Count added = deliveries_.emplace_back(chosen_rows(ranks, placed.rows, is_added)).total_rows;
  if (added == 0 || (added < rows && rows - added < row_count_)) {
    throw input_error(fmt::format("{} {}; give each release once, the oldest first", path,
                                  added == 0 ? "adds no row to the --sent files before it"
                                             : "repeats some of the rows of the --sent files before it, but not all"));
  }
  const auto is_edited = [&](Count row) {
    return is_added(row) && !std::ranges::equal(placed.rows[row], data.rows[row]);
  };
  if (!lasting_key_ && matcher_.first_row(is_edited)) {
    const ContentDigest truth = digest_of(ranks, {data.dictionary, chosen_rows(ranks, data.rows, is_added)});
    lasting_key_ = hash_with(truth.hash[0], truth.hash[1]);
  }
  rows_ = overlaid(ranks, rows_, placed);
  for (Count row = 0; row < data.rows.size(); ++row) is_sent_[row] = is_sent_[row] || placed.has(row);
  row_count_ += added;
  keep_text(path, std::move(release.text), rows);
}

void SentReleases::keep_text(const std::string& path, std::optional<text::TextOrigin> text, Count rows) {
  if (rows == row_count_) {
    texts_.clear();
    lines_ = 0;
    obstacle_.clear();
  }
  lines_ += text ? text->total_rows : rows;
  const std::string_view difference =
      text ? difference_in_shape(text->shape, data_.origin->text->shape) : "another layout";
  if (!difference.empty()) obstacle_ = fmt::format("{} has {}", path, difference);
  if (text && !job_.only_new) texts_.push_back(std::move(*text));
}

Deliveries SentReleases::deliveries() const {
  Deliveries all;
  for (const Partition& rows : deliveries_) all.push_back(&rows);
  return all;
}

bool SentReleases::look_erased(Criteria criteria) const {
  constexpr std::size_t telling_secrets = 8;
  constexpr double strong_errors = 2 * erased_within;
  const Communicator& ranks = runtime_.ranks;
  const Database& data = data_.database;
  bool has_gained = false;
  for (Count row = 0; row < data.rows.size(); ++row)
    has_gained = has_gained || (is_sent_[row] && !contains_all(data.rows[row], rows_[row]));
  if (!ranks.any(has_gained)) return false;

  Database truth{data.dictionary, {}, data.columns};
  Partition as_sent;
  for (Count row = 0; row < data.rows.size(); ++row) {
    if (!is_sent_[row]) continue;
    truth.rows.append(data.rows[row]);
    as_sent.append(rows_[row]);
  }
  number_rows(ranks, truth.rows);
  std::erase_if(criteria.secrets, [](const RulePattern& secret) { return secret.named.whole().empty(); });
  if (criteria.secrets.size() > telling_secrets) criteria.secrets.resize(telling_secrets);
  const ErasureBaseline erasure(ranks, truth, criteria);
  const std::vector<double> in_errors = erasure.count_in(ranks, as_sent).in_errors();
  bool was_strong = false;
  for (std::size_t tie = 0; tie < in_errors.size(); ++tie)
    was_strong = was_strong || std::abs(erasure.in_data(tie)) > strong_errors;
  return was_strong && std::ranges::all_of(erasure.families(), [&](const TieFamily& family) {
           return erasure.exposed_ties(family, in_errors).empty();
         });
}

JobInputs SentReleases::cut_new_rows(const JobInputs& inputs) {
  const Communicator& ranks = runtime_.ranks;
  Count next = ranks.sum_before(std::ranges::count(is_sent_, false));
  std::vector<Count> targets;
  targets.reserve(is_sent_.size());
  for (const bool is_sent : is_sent_) targets.push_back(is_sent ? no_row : next++);
  JobInputs cut{cut_rows(runtime_, data_, targets, lines_), inputs.request};
  const RowRange range = range_of(cut.data.database.rows);
  std::vector<Count> places(targets.size());
  std::iota(places.begin(), places.end(), data_.database.rows.first_row);
  places_of_new_rows_ = place_values(ranks, places, targets, range);
  if (auto& within = cut.request.within) {
    const std::vector<Count> keys =
        place_values(ranks, std::vector<Count>(within->begin(), within->end()), targets, range);
    within->assign(keys.begin(), keys.end());
  }
  return cut;
}

Database SentReleases::with_new_rows(const Database& new_rows) const {
  const Database& data = data_.database;
  const PlacedRows placed = place_rows(runtime_.ranks, new_rows.rows, places_of_new_rows_, range_of(data.rows));
  return {data.dictionary, overlaid(runtime_.ranks, rows_, placed), data.columns};
}

void SentReleases::write_all_rows(StagedFile& file, const Database& all_rows, const std::string& new_text_path) const {
  const Origin& origin = *data_.origin;
  runtime_.begin_phase("write");
  if (is_in_own_layout(file.path(), data_)) {
    std::vector<text::TextOrigin> parts = texts_;
    parts.push_back(read_release_text(runtime_, new_text_path, origin).text.value());
    write_joined(runtime_, file, origin, parts);
  } else {
    write_database(runtime_, file, all_rows);
  }
  runtime_.begin_phase("read back");
  ReleaseText back = read_release_text(runtime_, file.temporary_path(), origin);
  Partition& rows = back.database.rows;
  const bool has_all = rows.total_rows == all_rows.rows.total_rows;
  if (const auto targets = matcher_.rows_of(back.ids))
    rows = place_rows(runtime_.ranks, rows, *targets, range_of(all_rows.rows)).rows;
  if (has_all && digest_of(runtime_.ranks, back.database) == digest_of(runtime_.ranks, all_rows)) return;
  throw machine_error(fmt::format(
      "{} does not read back as it was written, so nothing was published; check the disk, or give --only-new",
      file.path()));
}

}  // namespace ruleveil
