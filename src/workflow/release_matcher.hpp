#pragma once

#include "io/database_file.hpp"
#include "io/row_places.hpp"
#include "ruleveil/rule.hpp"

namespace ruleveil {

// Finds the row of the data that each row of a release stands for: by its id where both have one, and otherwise by its
// position. A release then starts where the data does, or where an earlier one starts or ends. Every call is
// collective.
class ReleaseMatcher {
 public:
  enum class NewItems { are_refused, are_allowed };

  // The data must be as it was read, and outlive the matcher.
  ReleaseMatcher(const Communicator& ranks, const LoadedDatabase& data, std::span<const RulePattern> secrets,
                 NewItems new_items);

  // The release's rows beside the data's, in its own items. Refuses one that cannot be a release of this data, with
  // the first row that does not fit.
  PlacedRows match(const std::string& path, const Database& release, const std::optional<IdList>& ids);

  // The global row of the data for each of these ids. Nothing unless the ids tell the data's rows apart.
  std::optional<std::vector<Count>> rows_of(const std::optional<IdList>& ids) const;
  // For messages: the first row of the data that `applies` to, such as `the order "17"` or `row 5`, or nothing.
  // It is numbered as in the release if that is given.
  std::optional<std::string> first_row(const std::function<bool(Count row)>& applies,
                                       const PlacedRows* release = nullptr) const;

 private:
  Count choose_start(const Partition& release, std::span<const Item> numbers) const;
  Count count_unnamed(ItemSpan items) const;
  std::string name_by_id(std::string_view id) const;
  void require_fit(const std::string& path, const PlacedRows& placed, std::span<const Item> numbers) const;

  Communicator ranks_;
  const LoadedDatabase& data_;
  NewItems new_items_;
  std::vector<bool> is_named_;    // by item: by a secret, itself or through its column
  bool has_open_secret_ = false;  // which may be hidden by editing any items
  std::optional<IdIndex> index_;
  std::vector<Count> starts_ = {0};  // ascending
};

}  // namespace ruleveil
