#include <algorithm>
#include <limits>
#include <set>
#include <unordered_map>

#include "records/anonymity.hpp"

namespace ruleveil::records {
namespace {

struct Seen {
  Count rows = 0;
  std::vector<std::set<std::string>> values;  // of each diverse column, as far as they are needed
};

// Each row as its quasi-identifiers in one text, and then its sensitive values; a missing one is empty.
std::vector<Person> people_in(const CellTable& release, const ColumnList& released, const AnonymityRequest& request) {
  const auto place_of = [&](std::size_t column) {
    return std::ranges::lower_bound(released, column) - released.begin();
  };
  std::vector<Person> people(release.size());
  for (Count row = 0; row < release.size(); ++row) {
    std::string key;
    for (const std::size_t column : request.quasi) key.append(release.cell(row, place_of(column))).push_back('\0');
    people[row].cells.push_back(std::move(key));
    for (const DiverseColumn& diverse : request.diverse) {
      const std::size_t place = place_of(diverse.column);
      people[row].cells.emplace_back(release.is_missing(row, place) ? "" : release.cell(row, place));
    }
  }
  return people;
}

}  // namespace

Census take_census(const Communicator& ranks, const CellTable& release, const ColumnList& released,
                   const AnonymityRequest& request) {
  const auto rank_of = [&](const Person& person) {
    return int(std::hash<std::string>{}(person.cells.front()) % ranks.size());
  };
  std::unordered_map<std::string, Seen> classes;
  for (const Person& person : dealt(ranks, people_in(release, released, request), rank_of)) {
    Seen& seen = classes[person.cells.front()];
    ++seen.rows;
    seen.values.resize(request.diverse.size());
    for (std::size_t index = 0; index < seen.values.size(); ++index) {
      const std::string& value = person.cells[index + 1];
      if (!value.empty() && std::ssize(seen.values[index]) < request.diverse[index].least)
        seen.values[index].insert(value);
    }
  }

  Census census{.classes = std::ssize(classes), .smallest = std::numeric_limits<Count>::max()};
  for (const auto& entry : classes) {
    const Seen& seen = entry.second;
    census.smallest = std::min(census.smallest, seen.rows);
    census.largest = std::max(census.largest, seen.rows);
    census.discernibility += seen.rows * seen.rows;
    const auto suffices = [](const auto& values, const DiverseColumn& diverse) {
      return std::ssize(values) >= diverse.least;
    };
    census.wanting +=
        Count(seen.rows < request.least_rows || !std::ranges::equal(seen.values, request.diverse, suffices));
  }
  return {ranks.sum(census.classes), ranks.minimum(census.smallest), ranks.maximum(census.largest),
          ranks.sum(census.discernibility), ranks.sum(census.wanting)};
}

}  // namespace ruleveil::records
