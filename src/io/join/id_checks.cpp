#include "io/join/id_checks.hpp"

#include <fmt/core.h>

#include <bit>

#include "io/text/row_collector.hpp"

namespace ruleveil::join {
namespace {

// An id of several columns has a zero byte between their cells.
template <class Visit>
void for_each_cell(std::string_view id, const Visit& visit) {
  for (std::size_t begin = 0; begin <= id.size();) {
    const std::size_t end = std::min(id.find('\0', begin), id.size());
    visit(id.substr(begin, end - begin));
    begin = end + 1;
  }
}

// Spreadsheets drop the zeros of 007, and pandas writes 7.0 in a column that has gaps.
std::string_view plain_number(std::string_view cell) {
  const std::string_view whole = cell.substr(0, cell.find_first_of(".,"));
  if (!is_whole_number(whole) || cell.find_first_not_of('0', whole.size() + 1) != std::string_view::npos) return cell;
  return whole.substr(std::min(whole.find_first_not_of('0'), whole.size() - 1));
}

std::string plain_id(std::string_view id) {
  std::string plain;
  for_each_cell(id, [&](std::string_view cell) { plain.append(plain_number(cell)).push_back(0); });
  plain.pop_back();
  return plain;
}

std::vector<PartSet> parts_of_rows(const JoinedRows& joined) {
  std::vector<PartSet> sets(joined.ids.size());
  for (std::size_t part = 0; part < joined.parts.size(); ++part) {
    for (std::size_t row = 0; row < sets.size(); ++row) {
      sets[row] |= PartSet(joined.parts[part].of_joined[row] != no_row) << part;
    }
  }
  return sets;
}

struct Spelling {
  std::string plain;
  std::string id;
  PartSet parts = 0;

  std::strong_ordering operator<=>(const Spelling&) const = default;
};

// The ids that some part lacks, sorted, on the ranks that their plain forms choose. None if all of them are plain.
std::vector<Spelling> gather_spellings(const Communicator& ranks, const JoinedRows& joined,
                                       const std::vector<PartSet>& sets) {
  const auto is_lacked = [&](Count row) { return std::size_t(std::popcount(sets[row])) < joined.parts.size(); };
  bool has_odd_id = false;
  for (Count row = 0; row < joined.ids.size() && !has_odd_id; ++row) {
    has_odd_id = is_lacked(row) && plain_id(joined.ids[row]) != joined.ids[row];
  }
  if (!ranks.any(has_odd_id)) return {};
  std::vector<std::string> outgoing(ranks.size());
  for (Count row = 0; row < joined.ids.size(); ++row) {
    if (!is_lacked(row)) continue;
    const std::string id(joined.ids[row]);
    outgoing[text::TextHash{}(plain_id(id)) % outgoing.size()] += ByteWriter().put(id).put(sets[row]).bytes();
  }
  std::vector<Spelling> spellings;
  for (const std::string& incoming : ranks.exchange(std::move(outgoing))) {
    for (ByteReader reader(incoming, "a message"); !reader.at_end();) {
      const auto id = reader.get<std::string>();
      spellings.push_back({plain_id(id), id, reader.get<PartSet>()});
    }
  }
  std::ranges::sort(spellings);
  return spellings;
}

// Two spellings that one part has are two ids.
void require_one_spelling(const Communicator& ranks, const std::vector<Spelling>& spellings,
                          const std::vector<std::string>& file_names) {
  const auto twin = std::ranges::adjacent_find(spellings, [](const Spelling& one, const Spelling& other) {
    return one.plain == other.plain && (one.parts & other.parts) == 0;
  });
  ranks.agree([&] {
    if (twin == spellings.end()) return;
    const auto place = [&](const Spelling& one) {
      return fmt::format("{} in {}", shown_id(one.id), file_names[std::countr_zero(one.parts)]);
    };
    throw input_error(fmt::format("the id {} is {}; write the ids alike in all parts", place(twin[0]), place(twin[1])));
  });
}

}  // namespace

std::string shown_id(std::string_view id) {
  std::string cells(id);
  std::ranges::replace(cells, '\0', ',');
  return text::shown(cells);
}

void require_ids(const Communicator& ranks, const PartData& part, const text::Shape& shape) {
  ranks.agree([&] {
    for (Count row = 0; row < part.ids.size(); ++row) {
      for_each_cell(part.ids[row], [&](std::string_view cell) {
        if (!shape.is_missing({cell, cell})) return;
        throw input_error(fmt::format("{}: transaction {} has no id, so it cannot be joined; give it one, or drop it",
                                      part.file_name, part.database.rows.first_row + row + 1));
      });
    }
  });
}

void require_matching_ids(const Communicator& ranks, const JoinedRows& joined,
                          const std::vector<std::string>& file_names) {
  if (joined.parts.size() == 1) return;
  const std::vector<PartSet> sets = parts_of_rows(joined);
  require_one_spelling(ranks, gather_spellings(ranks, joined, sets), file_names);
  std::array<std::uint64_t, 1> sharing{};
  for (const PartSet set : sets) sharing[0] |= std::has_single_bit(set) ? 0 : set;
  ranks.bitwise_or(sharing);
  const std::size_t lone = std::countr_one(sharing[0]);
  ranks.agree([&] {
    if (lone == joined.parts.size()) return;
    const auto example = std::ranges::find(sets, PartSet(1) << lone);
    if (example == sets.end()) return;
    throw input_error(fmt::format("no other part has any id of {}, such as {}; check --id, and how the ids are written",
                                  file_names[lone], shown_id(joined.ids[example - sets.begin()])));
  });
}

}  // namespace ruleveil::join
