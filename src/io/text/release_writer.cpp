#include "io/text/release_writer.hpp"

#include <numeric>
#include <utility>

#include "io/text/batches.hpp"
#include "io/text/line_plan.hpp"
#include "io/text/row_editor.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::text {
namespace {

// What all threads need to write their blocks.
struct Release {
  const TextOrigin& origin;
  const ItemNames& names;
  RowEditor editor;
  std::vector<Edit> edits;  // sorted; none in the long layout
  std::vector<LineChange> lines;
  std::vector<Count> rows_before;  // for each block, the rows that the release has before it
  std::size_t padded_width = 0;
  bool changes_every_row = false;
};

bool is_noisy_total(const CarriedColumn& column) { return column.formula && column.amount->has_float_noise; }

class BlockWriter {
 public:
  explicit BlockWriter(const Release& release)
      : release_(release), shape_(release.origin.shape), walker_(release.origin, release.names), row_(shape_) {}

  void write(Count block, std::string& text) {
    text_ = &text;
    rows_written_ = release_.rows_before[block];
    is_last_file_ = release_.origin.share.block(block).file + 1 == release_.origin.file_count;
    for (walker_.open(block); walker_.next();) {
      if (walker_.kind() == RowKind::empty) {
        write_empty_row();
      } else if (walker_.kind() == RowKind::data) {
        shape_.layout == Layout::order_lines ? write_order_line() : write_row();
      }
    }
    encode_for_file(shape_, text);
  }

 private:
  // A file's last line may lack its line end, and needs one if more follows.
  void end_line(bool more_follows = false) {
    const std::string_view end = walker_.record().line_end;
    *text_ += end.ends_with(shape_.dialect.line_break) || (is_last_file_ && !more_follows) ? end : shape_.line_end;
  }

  void write_empty_row() {
    const Record& record = walker_.record();
    if (release_.changes_every_row && record.cells.size() > 1) {
      row_.load(record);
      pad_basket();
      row_.drop_ignored();
      row_.append_to(*text_);
    } else {
      *text_ += record.raw;
    }
    end_line();
  }

  void write_row() {
    const std::span<const Edit> edits = with_key(release_.edits, &Edit::row, walker_.row());
    if (edits.empty() && !release_.changes_every_row) {
      *text_ += walker_.record().raw;
    } else {
      const std::span<const FoundItem> found = edits.empty() ? std::span<const FoundItem>() : walker_.items();
      row_.load(walker_.record());
      if (!edits.empty())
        release_.editor.edit(release_.origin.first_row + walker_.row(), walker_.record(), found, edits, row_);
      finish_row(walker_.record());
    }
    end_line();
  }

  void write_order_line() {
    const std::span<const LineChange> changes = with_key(release_.lines, &LineChange::line, walker_.row());
    const auto has = [&](LineChange::Kind kind) { return std::ranges::count(changes, kind, &LineChange::kind); };
    const bool stays = has(LineChange::Kind::replace) + has(LineChange::Kind::remove) == 0;
    Count lines_left = Count(changes.size()) - has(LineChange::Kind::remove) + Count(stays);
    const auto write_changed = [&](LineChange::Kind kind) {
      for (const LineChange& change : changes) {
        if (change.kind == kind) write_line(first_record(change.text, shape_.dialect), --lines_left > 0);
      }
    };
    write_changed(LineChange::Kind::add_before);
    if (stays) write_line(walker_.record(), --lines_left > 0);
    write_changed(LineChange::Kind::replace);
    write_changed(LineChange::Kind::add_after);
  }

  void write_line(const Record& record, bool more_follows) {
    if (release_.changes_every_row) {
      row_.load(record);
      finish_row(record);
    } else {
      *text_ += record.raw;
    }
    end_line(more_follows);
  }

  // Totals that were brought up to date would be the only ones without the noise of floating point.
  void round_total(std::size_t cell) {
    const AmountStyle& style = *release_.editor.carried[cell].amount;
    const Cell total = row_.cell(cell);
    if (const auto amount = amount_in(total.text, style))
      row_.set(cell, row_.keep(with_amount(total, *amount, style, shape_.dialect.separator)));
  }

  void pad_basket() {
    while (row_.size() < release_.padded_width) row_.insert(row_.size(), shape_.padding);
  }

  void finish_row(const Record& record) {
    for (std::size_t cell = 0; cell < std::min(shape_.columns.size(), record.cells.size()); ++cell) {
      const Column& column = shape_.columns[cell];
      if (column.role == Role::index) row_.set_number(record, cell, column.number_at(rows_written_));
      if (is_noisy_total(release_.editor.carried[cell])) round_total(cell);
    }
    ++rows_written_;
    pad_basket();
    row_.drop_ignored();
    // A row of blanks would be taken for an empty row.
    if (row_.is_blank() && (!shape_.blank_is_false || row_.size() == 1)) {
      if (shape_.layout != Layout::onehot && shape_.missing.empty()) {
        throw input_error("a row of the release would be blank; name a value in --missing, or write .h5");
      }
      row_.set(0, shape_.layout == Layout::onehot ? "0" : std::string_view(shape_.missing.front()));
    }
    row_.append_to(*text_);
  }

  const Release& release_;
  const Shape& shape_;
  RowWalker walker_;
  RowText row_;
  std::string* text_ = nullptr;
  Count rows_written_ = 0;
  bool is_last_file_ = false;
};

std::vector<Count> count_rows_before(const Communicator& ranks, const TextOrigin& origin,
                                     const std::vector<LineChange>& lines) {
  std::vector<Count> before = origin.block_rows;
  std::vector<Count> growth(before.size());
  const auto block_after = [&](Count line) {
    return std::upper_bound(before.begin(), before.end(), line) - before.begin();
  };
  for (const LineChange& change : lines) {
    if (change.kind != LineChange::Kind::replace)
      growth[block_after(change.line)] += change.kind == LineChange::Kind::remove ? -1 : 1;
  }
  std::partial_sum(growth.begin(), growth.end(), growth.begin());
  const Count on_lower_ranks = ranks.sum_before(before.back() + growth.back());
  for (std::size_t block = 0; block < before.size(); ++block) before[block] += on_lower_ranks + growth[block];
  return before;
}

// If an addition outgrows the padding, all rows grow with it.
std::size_t find_padded_width(const Communicator& ranks, const Shape& shape, const Partition& release) {
  if (shape.padded_width == 0 || shape.lists.split != no_split) return shape.padded_width;
  std::size_t width = shape.padded_width;
  const std::size_t others =
      std::ranges::count_if(shape.columns, [](const Column& column) { return column.role != Role::mined; });
  for (Count row = 0; row < release.size(); ++row) width = std::max(width, others + release[row].size());
  return ranks.maximum(Count(width));
}

}  // namespace

void write_in_own_layout(Runtime& runtime, StagedFile& file, const TextOrigin& origin, const ItemNames& names,
                         const CarriedColumns& carried, const Partition& release, std::span<const Edit> edits) {
  const Communicator& ranks = runtime.ranks;
  const Shape& shape = origin.shape;
  const Precedent precedent(ranks, origin, names, release, edits);
  Release plan{origin, names, {shape, carried, precedent}, {edits.begin(), edits.end()}};
  std::sort(plan.edits.begin(), plan.edits.end());
  if (shape.layout == Layout::order_lines)
    plan.lines = plan_lines(ranks, origin, names, carried, precedent, std::exchange(plan.edits, {}));
  plan.rows_before = count_rows_before(ranks, origin, plan.lines);
  plan.padded_width = find_padded_width(ranks, shape, release);
  plan.changes_every_row =
      plan.padded_width > shape.padded_width || std::any_of(carried.begin(), carried.end(), is_noisy_total) ||
      std::any_of(shape.columns.begin(), shape.columns.end(),
                  [](const Column& column) { return column.role == Role::ignored || column.role == Role::index; });
  std::string top;
  ranks.on_root([&] { top = top_of_release(shape, plan.padded_width > shape.padded_width ? plan.padded_width : 0); });
  file.append(top);
  std::deque<BlockWriter> writers;
  for (int thread = 0; thread < thread_count(); ++thread) writers.emplace_back(plan);
  const auto format = [&](Count block, int thread, std::string& text) { writers[thread].write(block, text); };
  const bool keeps_most_lines =
      !plan.changes_every_row && shape.layout != Layout::order_lines && shape.file.encoding == shape.file.cell_encoding;
  write_batches(runtime, file, origin.share.block_count(), format, std::ssize(release.items),
                keeps_most_lines ? &origin.share : nullptr);
  ranks.agree([&] { origin.share.require_unchanged(); });
}

}  // namespace ruleveil::text
