#pragma once

#include "hiding/pipeline.hpp"
#include "workflow/label_check.hpp"
#include "workflow/sent_releases.hpp"

namespace ruleveil {

// The pipeline for the rows that were not sent, with the demands of every run that ends with them. Every call is
// collective.
class NewRowSearch {
 public:
  // `whole` is the baseline of `data`. The request of `cut` is completed, and `cut` must outlive the search.
  NewRowSearch(Runtime& runtime, const Database& data, const Baseline& whole, const SentReleases& sent, JobInputs& cut);

  // What the new rows are held to, with their depths.
  const Criteria& criteria() const { return criteria_; }
  // See search_for_release.
  CheckedPlan plan(const LoadedDatabase& data, const std::vector<std::string>& paths, const LabelCheck& labels);
  void apply(CheckedPlan& checked) { pipeline_->apply(checked); }

 private:
  RunDemands demands() const;

  Runtime& runtime_;
  const Database& new_rows_;
  HidingRequest& request_;
  std::unique_ptr<Pipeline> pipeline_;
  Criteria criteria_;
};

}  // namespace ruleveil
