#include "io/delivery_text.hpp"

#include "io/release_reader.hpp"
#include "io/row_places.hpp"
#include "io/text/batches.hpp"
#include "io/text/row_text.hpp"
#include "io/text/row_walker.hpp"

namespace ruleveil {
namespace {

constexpr Count bytes_a_message = 16 << 20;

// Appends the records of a block that `is_wanted` takes. A file's last line may lack its line end.
void copy_records(const text::TextOrigin& origin, const text::ItemNames& names, Count block,
                  const std::function<bool(const text::RowWalker&)>& is_wanted, std::string& copy) {
  text::RowWalker walker(origin, names);
  for (walker.open(block); walker.next();) {
    if (!is_wanted(walker)) continue;
    const text::Record& record = walker.record();
    copy += record.raw;
    copy += record.line_end.ends_with(origin.shape.dialect.line_break) ? record.line_end : origin.shape.line_end;
  }
}

// For each local row of the text, which in the long layout is a line, its transaction's target.
std::vector<Count> targets_of_text(const Communicator& ranks, const text::TextOrigin& origin,
                                   std::span<const Count> targets) {
  if (origin.shape.layout != Layout::order_lines) return {targets.begin(), targets.end()};
  std::vector<Count> of_lines;
  for (Count order = 0; order < origin.orders.items.size(); ++order)
    of_lines.resize(origin.orders.items.offsets[order + 1], targets[order]);
  return place_values(ranks, of_lines, origin.orders.lines, {origin.first_row, origin.block_rows.back()});
}

// Adds the other ranks' bytes to those of rank 0, in rank order.
void gather_on_root(const Communicator& ranks, text::ByteFile& bytes) {
  const std::vector<Count> sizes = ranks.all_gather(std::vector{bytes.size()});
  for (int sender = 1; sender < ranks.size(); ++sender) {
    for (Count begin = 0; begin < sizes[sender]; begin += bytes_a_message) {
      std::vector<std::string> pieces(ranks.size());
      ranks.agree([&] {
        if (ranks.rank() == sender) bytes.read(begin, std::min(sizes[sender], begin + bytes_a_message), pieces[0]);
      });
      pieces = ranks.exchange(std::move(pieces));
      ranks.on_root([&] { bytes.append(pieces[sender]); });
    }
  }
}

// The copy is held as a stream's is, in a scratch file without a name, since it still has every secret.
text::TextFile copy_rows(const Communicator& ranks, const Origin& data, std::span<const Count> targets) {
  const text::TextOrigin& origin = *data.text;
  const std::vector<Count> of_text = targets_of_text(ranks, origin, targets);
  const auto is_wanted = [&](const text::RowWalker& walker) {
    return walker.kind() == text::RowKind::data && of_text[walker.row()] != no_row;
  };
  text::TextFile file = origin.shape.file;
  ranks.agree([&] {
    file.bytes = std::make_shared<text::ByteFile>();
    std::vector<std::string> copies(text::wave_size());
    const auto copy = [&](Count block, Count slot, int) {
      copies[slot].clear();
      const auto end = of_text.begin() + origin.block_rows[block + 1];
      if (std::any_of(of_text.begin() + origin.block_rows[block], end, [](Count target) { return target != no_row; }))
        copy_records(origin, data.names, block, is_wanted, copies[slot]);
    };
    text::in_waves(origin.share.block_count(), copy, [&](Count, Count slot) { file.bytes->append(copies[slot]); });
    origin.share.require_unchanged();
  });
  file.begin = 0;
  file.end = ranks.sum(file.bytes->size());
  file.streamed = true;
  gather_on_root(ranks, *file.bytes);
  return file;
}

text::TextDatabase read_without_ids(Runtime& runtime, const std::string& path, const Origin& data) {
  const ReadOptions options = own_release_options(data);
  const text::TextFile file = text::open_text(runtime.ranks, path, options);
  return text::read_text(runtime, text::find_shape(runtime.ranks, {file}, options, &data.text->shape),
                         options.fold_case, &data.names);
}

std::vector<std::string> released_columns(const text::Shape& shape) {
  std::vector<std::string> names;
  for (const text::Column& column : shape.columns) {
    if (column.role != text::Role::ignored && column.role != text::Role::padding)
      names.push_back(column.unnamed ? "" : column.name);
  }
  return names;
}

}  // namespace

// An index is renumbered in a release.
bool releases_ids(const Origin& data) {
  if (!data.text || !data.text->shape.has_id()) return false;
  const text::Shape& shape = data.text->shape;
  return std::ranges::all_of(shape.id_columns,
                             [&](std::size_t column) { return shape.columns[column].holds_values(); });
}

ReleaseText read_release_text(Runtime& runtime, const std::string& path, const Origin& data) {
  if (!data.text || format_of(path, &data).value_or(FileFormat::own_layout) != FileFormat::own_layout)
    return {read_release(runtime, path, data)};
  text::TextDatabase read =
      releases_ids(data) ? read_release_with_ids(runtime, path, data) : read_without_ids(runtime, path, data);
  read.origin.orders = {};
  return {std::move(read.database), releases_ids(data) ? std::optional(std::move(read.ids)) : std::nullopt,
          std::move(read.origin)};
}

LoadedDatabase cut_rows(Runtime& runtime, const LoadedDatabase& data, std::span<const Count> targets,
                        Count earlier_lines) {
  const Communicator& ranks = runtime.ranks;
  const Origin& whole = *data.origin;
  LoadedDatabase cut{{data.database.dictionary, {}, data.database.columns}, data.origin, {}, data.labels};
  if (!whole.text) {
    const auto [begin, end] = ranks.share_of(ranks.sum(std::ssize(targets) - std::ranges::count(targets, no_row)));
    cut.database.rows = place_rows(ranks, data.database.rows, targets, {begin, end - begin}).rows;
    return cut;
  }
  text::Shape shape = whole.text->shape;
  shape.conditions.clear();
  for (text::Column& column : shape.columns) {
    if (column.role == text::Role::index) column.first_number = column.number_at(earlier_lines);
  }
  const text::Body body{copy_rows(ranks, whole, targets)};
  text::TextDatabase read = text::read_text(runtime, {std::move(shape), {body}}, whole.options.fold_case, &whole.names);
  const std::vector<Item> numbers = numbers_in(cut.database.dictionary, read.database.dictionary.names());
  for (Partition* rows : {&read.database.rows, &read.origin.orders.items}) {
    for (Item& item : rows->items) item = numbers[item];
  }
  read.origin.columns = whole.text->columns;
  cut.database.rows = std::move(read.database.rows);
  cut.ids = std::move(read.ids);
  // A few rows might not show how the other columns follow from the items.
  cut.origin = std::make_shared<Origin>(Origin{.options = whole.options,
                                               .extension = whole.extension,
                                               .names = whole.names,
                                               .text = std::move(read.origin),
                                               .watched = whole.watched,
                                               .carried = carried_columns(ranks, whole)});
  return cut;
}

std::string_view difference_in_shape(const text::Shape& release, const text::Shape& data) {
  if (release.file.cell_encoding != data.file.cell_encoding) return "another encoding";
  if (release.dialect.line_break != data.dialect.line_break) return "other line ends";
  const bool has_ignored = std::ranges::count(release.columns, text::Role::ignored, &text::Column::role) > 0;
  const bool has_fixed_columns = !data.has_baskets() && data.layout != Layout::jsonl;
  return has_ignored || (has_fixed_columns && released_columns(release) != released_columns(data)) ? "other columns"
                                                                                                   : "";
}

void write_joined(Runtime& runtime, StagedFile& file, const Origin& data, std::span<const text::TextOrigin> parts) {
  const text::Shape& shape = data.text->shape;
  std::string top;
  runtime.ranks.on_root([&] { top = text::top_of_release(shape); });
  file.append(top);
  const auto is_row = [](const text::RowWalker& walker) {
    return walker.kind() == text::RowKind::data || walker.kind() == text::RowKind::empty;
  };
  for (const text::TextOrigin& part : parts) {
    text::write_batches(runtime, file, part.share.block_count(), [&](Count block, int, std::string& copy) {
      copy_records(part, data.names, block, is_row, copy);
      text::encode_for_file(shape, copy);
    });
    runtime.ranks.agree([&] { part.share.require_unchanged(); });
  }
}

}  // namespace ruleveil
