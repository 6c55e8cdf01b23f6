#include "io/join/joined_sample.hpp"

#include "core/random.hpp"
#include "io/item_numbers.hpp"

namespace ruleveil::join {
namespace {

constexpr Count fewest_lines = 1 << 8;
constexpr Count most_lines = 1 << 16;
constexpr Count most_cells = 1 << 20;

// The rows or orders whose id draws a number below `wanted` out of `lines`. So all parts give the same ones.
std::string sample_part(const Communicator& ranks, const Origin& part, Count wanted, Count lines) {
  const auto take = [&](text::RowWalker& walker, ByteWriter& packed) {
    const std::uint64_t key = text::TextHash{}(walker.id());
    if (Count(Random({key}).below(lines)) >= wanted) return;
    const std::span<const text::FoundItem> items = walker.items();
    const text::Line line = text::line_of(part.text->shape, walker.record(), items);
    packed.put(key);
    for (const text::Cell& cell : line.cells) packed.put(std::string(cell.text));
    packed.put(line.items);
  };
  return ranks.all_gather(text::visit_rows(ranks, *part.text, part.names, take));
}

}  // namespace

JoinedSample::JoinedSample(const Communicator& ranks, const Origin& origin) {
  unite_columns(ranks, origin);
  const Count wanted = std::clamp(most_cells / std::ssize(shape_.columns), fewest_lines, most_lines);
  Count lines = 0;
  for (const Part& part : origin.parts) lines += part.origin->text->total_rows;
  std::unordered_map<std::uint64_t, std::size_t> places;
  for (std::size_t part = 0; part < origin.parts.size(); ++part) {
    const Origin& own = *origin.parts[part].origin;
    const std::vector<Item> numbers = numbers_in(origin.names.dictionary(), own.names.dictionary().names());
    const std::string packed = sample_part(ranks, own, wanted, lines);
    for (ByteReader reader(packed, "a message"); !reader.at_end();) {
      const std::size_t place = places.try_emplace(reader.get<std::uint64_t>(), places.size()).first->second;
      transactions_.resize(places.size(), Pieces(origin.parts.size()));
      transactions_[place][part].push_back(unpack_line(reader, part, numbers));
    }
  }
}

void JoinedSample::unite_columns(const Communicator& ranks, const Origin& origin) {
  shape_ = origin.first_file().text->shape;
  shape_.columns.clear();
  for (const Part& part : origin.parts) {
    const std::vector<text::Column>& columns = part.origin->text->shape.columns;
    const std::vector<text::Column> earlier = shape_.columns;
    std::vector<std::size_t>& places = places_.emplace_back();
    for (const text::Column& column : columns) {
      const std::size_t twin = column.unnamed ? text::no_column : text::column_named(earlier, column.name);
      const bool is_new = twin == text::no_column || earlier[twin].role != column.role;
      if (is_new) {
        shape_.columns.push_back(column);
        carried_.push_back(carried_columns(ranks, *part.origin)[places.size()]);
      }
      places.push_back(is_new ? shape_.columns.size() - 1 : twin);
    }
  }
}

text::Line JoinedSample::unpack_line(ByteReader& reader, std::size_t part, const std::vector<Item>& numbers) {
  const std::vector<std::size_t>& places = places_[part];
  text::Line line{std::vector<text::Cell>(shape_.columns.size())};
  for (const std::size_t place : places) {
    line.cells[place].raw = line.cells[place].text = texts_.emplace_back(reader.get<std::string>());
  }
  line.items = reader.get<std::vector<text::FoundItem>>();
  for (text::FoundItem& found : line.items) {
    found.item = numbers[found.item];
    if (found.cell < places.size()) found.cell = places[found.cell];  // a basket's items lie past its columns
  }
  return line;
}

text::Transaction JoinedSample::whole(const Pieces& pieces, std::size_t first_part) const {
  text::Transaction lines = pieces[first_part];
  for (std::size_t part = 0; part < pieces.size(); ++part) {
    if (part != first_part) lines.insert(lines.end(), pieces[part].begin(), pieces[part].end());
  }
  if (shape_.layout == Layout::order_lines) return lines;
  text::Line row{.cells = lines.front().cells};
  for (const text::Line& line : lines) {
    for (std::size_t cell = 0; cell < row.cells.size(); ++cell) {
      if (row.cells[cell].text.empty()) row.cells[cell] = line.cells[cell];
    }
    row.items.insert(row.items.end(), line.items.begin(), line.items.end());
  }
  return {std::move(row)};
}

}  // namespace ruleveil::join
