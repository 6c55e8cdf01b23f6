#include "records/anonymity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "io/text/records.hpp"
#include "io/text/values.hpp"
#include "parallel/threads.hpp"
#include "records/mondrian.hpp"

namespace ruleveil::records {
namespace {

constexpr Count regions_per_worker = 4;
constexpr Count whole_width = 1 << 24;  // widths are summed as integers, so that the order of the sum does not matter

// Rows that the release does not tell apart.
struct Class {
  std::span<Count> rows;
  std::vector<Count> widths;
  Count suppressed = 0;  // of a row's cells
  bool dropped = false;
};

Domain domain_of(const Communicator& ranks, const CellTable& table, std::size_t column, bool fold_case) {
  const Dictionary missing(texts_of(ranks, table, column, true));
  const auto read_number = [&](std::string_view cell) {
    const std::optional<double> number = text::parse_number(cell, table.decimal_mark(column));
    return number && std::isfinite(*number) && !missing.find(cell) ? number : std::nullopt;
  };
  return {texts_of(ranks, table, column, false), read_number, fold_case};
}

class Anonymizer {
 public:
  Anonymizer(const Communicator& ranks, const CellTable& table, const AnonymityRequest& request)
      : ranks_(ranks), table_(table), request_(request), people_(table.size()) {
    mondrian_.least_rows = request.least_rows;
    for (const std::size_t column : request.quasi) mondrian_.quasi.push_back(coded_column(column));
    for (const DiverseColumn& diverse : request.diverse) add_diversity(diverse);
    parallel_blocks(table.size(), 1024, [&](Count begin, Count end, int) {
      for (Count row = begin; row < end; ++row) {
        people_[row].cells.resize(table.columns().size());
        for (std::size_t column = 0; column < table.columns().size(); ++column) {
          people_[row].cells[column] = table.cell(row, column);
        }
      }
    });
  }

  Anonymized run() {
    deal_regions();
    form_classes();
    if (request_.row_budget > 0) drop_widest();
    return result();
  }

 private:
  CodedColumn coded_column(std::size_t column) {
    return {&domains_.emplace_back(domain_of(ranks_, table_, column, request_.fold_case)), {}};
  }

  void add_diversity(const DiverseColumn& diverse) {
    Diversity& diversity = mondrian_.diverse.emplace_back(Diversity{coded_column(diverse.column), diverse.least, {}});
    const Domain& domain = *diversity.column.domain;
    diversity.counted.assign(domain.size(), true);
    for (const std::string& cell : texts_of(ranks_, table_, diverse.column, true))
      diversity.counted[domain.code_of(cell)] = false;
    if (const Count values = std::ranges::count(diversity.counted, true); values < diverse.least) {
      throw input_error(
          fmt::format("--diverse asks for {} values of {} in each class, but the whole table has {}; ask for fewer",
                      diverse.least, text::shown(table_.columns()[diverse.column]), values));
    }
  }

  void encode_people() {
    const std::size_t quasi = request_.quasi.size();
    parallel_for(std::ssize(domains_), [&](std::size_t task, int) {
      CodedColumn& coded = task < quasi ? mondrian_.quasi[task] : mondrian_.diverse[task - quasi].column;
      const std::size_t column = task < quasi ? request_.quasi[task] : request_.diverse[task - quasi].column;
      coded.codes.resize(people_.size());
      std::ranges::transform(people_, coded.codes.begin(),
                             [&](const Person& person) { return coded.domain->code_of(person.cells[column]); });
    });
    order_.resize(people_.size());
    std::iota(order_.begin(), order_.end(), 0);
  }

  // The ranks make the first cuts together. Each region then goes to one rank, whose threads cut it further.
  void deal_regions() {
    encode_people();
    const Count total = table_.total_rows();
    const Count workers = ranks_.sum(Count(thread_count()));
    std::vector<int> owners;
    Count rows_before = 0;
    for (const Region& region : mondrian_.split(ranks_, order_, total / (regions_per_worker * workers))) {
      for (const Count row : region.rows) people_[row].group = std::ssize(owners);
      owners.push_back(int((rows_before + region.size / 2) * ranks_.size() / total));
      rows_before += region.size;
    }
    people_ = dealt(ranks_, std::move(people_), [&](const Person& person) { return owners[person.group]; });
    std::ranges::sort(people_, {}, &Person::group);
    encode_people();
  }

  void form_classes() {
    std::vector<std::span<Count>> regions;
    for (auto begin = order_.begin(); begin != order_.end(); begin += std::ssize(regions.back())) {
      const auto same_region = [&](Count row) { return people_[row].group == people_[*begin].group; };
      regions.emplace_back(begin, std::partition_point(begin, order_.end(), same_region));
    }
    std::vector<std::vector<Class>> by_region(regions.size());
    parallel_for(std::ssize(regions), [&](Count region, int) {
      for (const Region& part : mondrian_.split(Communicator(), regions[region], 0)) {
        by_region[region].push_back(generalized(part.rows));
      }
    });
    for (std::vector<Class>& classes : by_region) std::ranges::move(classes, std::back_inserter(classes_));
  }

  Class generalized(std::span<Count> rows) {
    Class formed{rows, {}};
    for (std::size_t quasi = 0; quasi < request_.quasi.size(); ++quasi) {
      const CodedColumn& column = mondrian_.quasi[quasi];
      const std::vector<Code> codes = codes_among(column, rows);
      const std::string cell = column.domain->cell_for(codes);
      for (const Count row : rows) people_[row].cells[request_.quasi[quasi]] = cell;
      formed.widths.push_back(std::llround(column.domain->width_of(codes) * whole_width));
      formed.suppressed += Count(cell == suppressed_cell);
    }
    return formed;
  }

  // Ranks hold the classes in the order of the cuts, which settles ties alike for any number of ranks.
  void drop_widest() {
    struct Nominee {
      Count width = 0;
      Count rows = 0;
      Count number = 0;
    };
    const Count first = ranks_.sum_before(std::ssize(classes_));
    Count budget = std::min(request_.row_budget, table_.total_rows() - 1);
    const auto keep_widest = [&](std::vector<Nominee>& nominees) {
      std::ranges::stable_sort(nominees, std::greater{}, &Nominee::width);
      nominees.resize(std::min(std::ssize(nominees), budget / request_.least_rows));
    };
    std::vector<Nominee> nominees;
    nominees.reserve(classes_.size());
    for (const Class& formed : classes_) {
      nominees.push_back({std::reduce(formed.widths.begin(), formed.widths.end()), std::ssize(formed.rows),
                          first + std::ssize(nominees)});
    }
    keep_widest(nominees);
    nominees = ranks_.all_gather(nominees);
    keep_widest(nominees);
    for (const Nominee& nominee : nominees) {
      if (nominee.width == 0 || nominee.rows > budget) break;
      budget -= nominee.rows;
      const Count place = nominee.number - first;
      if (place >= 0 && place < std::ssize(classes_)) classes_[place].dropped = true;
    }
  }

  Anonymized result() {
    Anonymized release;
    std::vector<Count> widths(request_.quasi.size());
    for (const Class& formed : classes_) {
      for (std::size_t quasi = 0; quasi < widths.size(); ++quasi) {
        widths[quasi] += std::ssize(formed.rows) * (formed.dropped ? whole_width : formed.widths[quasi]);
      }
      if (formed.dropped) continue;
      release.suppressed_cells += formed.suppressed * std::ssize(formed.rows);
      for (const Count row : formed.rows) release.people.push_back(std::move(people_[row]));
    }
    release.dropped_rows = table_.total_rows() - ranks_.sum(std::ssize(release.people));
    release.suppressed_cells = ranks_.sum(release.suppressed_cells);
    ranks_.sum(widths);
    for (const Count width : widths)
      release.losses.push_back(double(width) / whole_width / double(table_.total_rows()));
    return release;
  }

  const Communicator& ranks_;
  const CellTable& table_;
  const AnonymityRequest& request_;
  std::deque<Domain> domains_;
  Mondrian mondrian_;
  std::vector<Person> people_;
  std::vector<Count> order_;  // of `people_`; each region and class is a stretch of it
  std::vector<Class> classes_;
};

}  // namespace

Anonymized anonymized(const Communicator& ranks, const CellTable& table, const AnonymityRequest& request) {
  if (table.total_rows() < request.least_rows) {
    throw input_error(
        fmt::format("the table has {} rows, fewer than k = {}; lower -k", table.total_rows(), request.least_rows));
  }
  return Anonymizer(ranks, table, request).run();
}

}  // namespace ruleveil::records
