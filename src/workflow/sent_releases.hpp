#pragma once

#include "hiding/runs.hpp"
#include "io/delivery_text.hpp"
#include "workflow/hide.hpp"
#include "workflow/job_inputs.hpp"
#include "workflow/release_matcher.hpp"

namespace ruleveil {

// The files of `hide --sent`, set beside the data's rows. Each holds either all the rows of those before it or none,
// and adds some. Every call is collective.
class SentReleases {
 public:
  // Refuses files that do not fit the data, each other or the job's outputs. The job and the data must outlive this.
  SentReleases(Runtime& runtime, const HideJob& job, const JobInputs& inputs);

  // The rows that each file added, in the data's items.
  Deliveries deliveries() const;
  Count row_count() const { return row_count_; }
  // Made of true rows that the recipient has only in an edited form, and the same whatever is sent later. Nothing
  // if no row was edited.
  std::optional<std::uint64_t> lasting_key() const { return lasting_key_; }

  // Whether they seem to have been made with --erase: items have moved, and no strong tie of a secret is left.
  bool look_erased(Criteria criteria) const;

  // The inputs as if the data had only the rows that were not sent.
  JobInputs cut_new_rows(const JobInputs& inputs);
  // The data with its sent rows as they were sent, and these in place of the rows that were cut.
  Database with_new_rows(const Database& new_rows) const;
  // Writes all of that, and reads it back. A file in the data's layout gets the text of the sent files, and then that
  // of the release of the new rows at `new_text_path`.
  void write_all_rows(StagedFile& file, const Database& all_rows, const std::string& new_text_path) const;

 private:
  void add(const std::string& path);
  void keep_text(const std::string& path, std::optional<text::TextOrigin> text, Count rows);

  Runtime& runtime_;
  const HideJob& job_;
  const LoadedDatabase& data_;
  ReleaseMatcher matcher_;
  Partition rows_;             // one for each of the data's, as it was sent
  std::vector<bool> is_sent_;  // by local row
  Count row_count_ = 0;
  std::vector<Partition> deliveries_;
  std::optional<std::uint64_t> lasting_key_;

  // Of the files that together hold each sent row once.
  std::vector<text::TextOrigin> texts_;
  Count lines_ = 0;
  std::string obstacle_;  // if not empty, why their text cannot be repeated

  std::vector<Count> places_of_new_rows_;  // by local new row: its global row in the data
};

// Whether the path asks for the data's own layout.
bool is_in_own_layout(const std::string& path, const LoadedDatabase& data);

}  // namespace ruleveil
