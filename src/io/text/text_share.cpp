#include "io/text/text_share.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "parallel/threads.hpp"

// The files are cut into pieces at fixed offsets, and a piece owns the lines that start in it. Such a line starts
// either a record or inside a quoted cell. Each piece is scanned for both cases, so that one walk over the scans
// finds every record edge.
namespace ruleveil::text {
namespace {

constexpr Count usual_piece_bytes = 1 << 18;
constexpr Count largest_piece_bytes = 1 << 23;
constexpr Count usual_piece_count = 1 << 16;

struct Scan {
  Count file = 0;
  Count lines = 0;
  std::array<Count, 2> first_record{-1, -1};  // as the piece starts outside or inside quotes; -1 for none
  std::array<Count, 2> lines_before{};
  std::array<bool, 2> ends_inside{false, true};
};

bool starts_cell(std::string_view text, std::size_t place, const Dialect& dialect) {
  const std::size_t quote = place;
  while (place > 0 && dialect.is_blank(text[place - 1])) --place;
  if (place == 0 || text[place - 1] == dialect.line_break) return true;
  return dialect.separator == ' ' ? place < quote : text[place - 1] == dialect.separator;
}

struct QuoteWalk {
  std::size_t first_record = nowhere;
  bool inside = false;
};

QuoteWalk walk_quotes(std::string_view text, bool inside, const Dialect& dialect) {
  QuoteWalk walk{inside ? nowhere : 0, inside};
  for (std::size_t place = 0; place < text.size(); ++place) {
    const std::size_t quote = std::min(text.find('"', place), text.size());
    if (!walk.inside && walk.first_record == nowhere) {
      const std::size_t line_break = text.substr(0, quote).find(dialect.line_break, place);
      if (line_break != nowhere && line_break + 1 < text.size()) walk.first_record = line_break + 1;
    }
    if (quote == text.size()) break;
    place = quote;
    if (walk.inside && quote + 1 < text.size() && text[quote + 1] == '"') {
      ++place;
    } else {
      walk.inside = !walk.inside && starts_cell(text, quote, dialect);
    }
  }
  return walk;
}

// Counts in short runs, which the compiler turns into byte-wide vector sums.
Count count_lines(std::string_view text, char line_break) {
  constexpr std::size_t run = 128;
  Count lines = 0;
  for (; text.size() >= run; text.remove_prefix(run)) {
    std::uint8_t in_run = 0;
    for (std::size_t place = 0; place < run; ++place) in_run += std::uint8_t(text[place] == line_break);
    lines += in_run;
  }
  return lines + std::count(text.begin(), text.end(), line_break);
}

// Reads on to the end of the buffer's last line, unless that is past the limit, which the parser reports.
void complete_line(const TextFile& file, Count end, const Dialect& dialect, std::string& buffer) {
  const Count limit = end + std::min(file.end - end, dialect.limits.line_bytes + 2);
  std::string more;
  for (Count step = 1024; buffer.back() != dialect.line_break && end < limit; end += step, step *= 2) {
    file.bytes->read(end, std::min(limit, end + step), more);
    buffer.append(more, 0, std::min(more.find(dialect.line_break), more.size()) + 1);
  }
}

Scan scan_piece(const Body& body, const Block& piece, const Dialect& dialect, std::string& buffer) {
  Scan scan{piece.file};
  const Count loaded = std::max(body.begin, piece.begin - 1);
  body.file.bytes->read(loaded, piece.end, buffer);
  if (buffer.find('\0') != nowhere)
    throw input_error(body.file.name + " holds zero bytes, so it is damaged or not text");
  const std::size_t start = loaded == piece.begin ? 0 : std::min(buffer.find(dialect.line_break), buffer.size()) + 1;
  if (start >= buffer.size()) return scan;
  complete_line(body.file, piece.end, dialect, buffer);
  const std::string_view text = std::string_view(buffer).substr(start);
  scan.lines = count_lines(text, dialect.line_break);
  scan.first_record[0] = loaded + Count(start);
  if (dialect.quoting != Quoting::doubled) return scan;
  for (const bool inside : {false, true}) {
    const QuoteWalk walk = walk_quotes(text, inside, dialect);
    scan.ends_inside[inside] = walk.inside;
    if (walk.first_record == nowhere) continue;
    scan.first_record[inside] = loaded + Count(start + walk.first_record);
    scan.lines_before[inside] = count_lines(text.substr(0, walk.first_record), dialect.line_break);
  }
  return scan;
}

std::vector<Block> cut_pieces(const std::vector<Body>& bodies, int rank_count) {
  Count total = 0;
  for (const Body& body : bodies) total += body.file.end - body.begin;
  const Count bytes = std::min(std::clamp(total / usual_piece_count, usual_piece_bytes, largest_piece_bytes),
                               total / (16 * Count(rank_count)) + 1);
  std::vector<Block> pieces;
  for (Count file = 0; file < Count(bodies.size()); ++file) {
    const Count end = bodies[file].file.end;
    for (Count begin = bodies[file].begin; begin < end; begin += bytes) {
      pieces.push_back({file, begin, std::min(end, begin + bytes)});
    }
  }
  return pieces;
}

// One block a piece, empty where no record starts. A record past the limit is cut off, for the parser to report.
std::vector<Block> find_blocks(const std::vector<Body>& bodies, const std::vector<Block>& pieces,
                               const std::vector<Scan>& scans, Count line_limit) {
  std::vector<Block> blocks(pieces.size());
  Block* open = nullptr;
  bool inside = false;
  Count line = 0;
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    const Scan& scan = scans[piece];
    const Body& body = bodies[scan.file];
    if (pieces[piece].begin == body.begin) {
      open = nullptr;
      inside = false;
      line = body.first_line;
    }
    if (const Count begin = scan.first_record[inside]; begin >= 0) {
      if (open != nullptr) open->end = std::min(open->end, begin);
      const Count reach = pieces[piece].end;
      open = &blocks[piece];
      *open = {scan.file, begin, reach + std::min(body.file.end - reach, line_limit + 4),
               line + scan.lines_before[inside]};
    }
    line += scan.lines;
    inside = scan.ends_inside[inside];
  }
  return blocks;
}

}  // namespace

TextShare::TextShare(const Communicator& ranks, const std::vector<Body>& bodies, Dialect dialect)
    : dialect_(std::move(dialect)) {
  for (const Body& body : bodies) files_.push_back(body.file);
  const bool streamed = std::any_of(files_.begin(), files_.end(), [](const TextFile& file) { return file.streamed; });
  const std::vector<Block> pieces = cut_pieces(bodies, ranks.size());
  const Communicator::Range mine = ranks.share_of(Count(pieces.size()));
  const auto scanned = streamed ? Communicator::Range{0, ranks.is_root() ? Count(pieces.size()) : 0} : mine;
  std::vector<Scan> scans(scanned.end - scanned.begin);
  std::vector<std::string> buffers(thread_count());
  ranks.agree([&] {
    parallel_for(Count(scans.size()), [&](Count task, int thread) {
      const Block& piece = pieces[scanned.begin + task];
      scans[task] = scan_piece(bodies[piece.file], piece, dialect_, buffers[thread]);
    });
  });
  const std::vector<Block> all = find_blocks(bodies, pieces, ranks.all_gather(scans), dialect_.limits.line_bytes);
  blocks_.assign(all.begin() + mine.begin, all.begin() + mine.end);
  if (streamed) deal_out(ranks, all);
  std::erase_if(blocks_, [](const Block& block) { return block.begin == block.end; });
}

// Rank 0 sends the other ranks their blocks, one each a round, and they keep them in scratch files of their own.
void TextShare::deal_out(const Communicator& ranks, const std::vector<Block>& all) {
  std::vector<Count> starts = ranks.all_gather(std::vector{ranks.share_of(Count(all.size())).begin});
  starts.push_back(Count(all.size()));
  const Count rounds = ranks.maximum(ranks.is_root() ? 0 : block_count());
  std::shared_ptr<ByteFile> copy;
  for (Count round = 0; round < rounds; ++round) {
    std::vector<std::string> texts(ranks.size());
    ranks.on_root([&] {
      for (int rank = 1; rank < ranks.size(); ++rank) {
        if (starts[rank] + round >= starts[rank + 1]) continue;
        const Block& sent = all[starts[rank] + round];
        files_[sent.file].bytes->read(sent.begin, sent.end, texts[rank]);
      }
    });
    texts = ranks.exchange(std::move(texts));
    ranks.agree([&] {
      if (ranks.is_root() || round >= block_count()) return;
      if (!copy) copy = std::make_shared<ByteFile>();
      blocks_[round].begin = copy->size();
      copy->append(texts[0]);
      blocks_[round].end = copy->size();
    });
  }
  if (ranks.is_root()) return;
  for (TextFile& file : files_) file.bytes = copy;
}

RecordCursor TextShare::open(Count number, std::string& buffer) const {
  const Block& opened = blocks_[number];
  files_[opened.file].bytes->read(opened.begin, opened.end, buffer);
  return {buffer, dialect_, files_[opened.file].name, opened.first_line};
}

void TextShare::require_unchanged() const {
  for (const TextFile& file : files_) {
    if (file.bytes) file.bytes->require_unchanged();
  }
}

Count wave_size() { return 8 * Count(thread_count()); }

void in_waves(Count tasks, const std::function<void(Count, Count, int)>& work,
              const std::function<void(Count, Count)>& finish) {
  for (Count first = 0; first < tasks; first += wave_size()) {
    const Count size = std::min(wave_size(), tasks - first);
    parallel_for(size, [&](Count slot, int thread) { work(first + slot, slot, thread); });
    for (Count slot = 0; slot < size; ++slot) finish(first + slot, slot);
  }
}

}  // namespace ruleveil::text
