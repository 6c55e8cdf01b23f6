#include "io/text/row_collector.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "io/text/encoding.hpp"
#include "parallel/huge_pages.hpp"
#include "parallel/rows.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::text {
namespace {

// Reserves what the whole share is expected to need, since pages that stay untouched cost no memory.
template <class Value>
void make_room(std::vector<Value>& values, std::size_t more, double share_done) {
  const std::size_t needed = values.size() + more;
  if (needed <= values.capacity()) return;
  values.reserve(std::size_t(1.25 * double(needed) / share_done));
  ask_for_huge_pages(values.data(), values.capacity() * sizeof(Value));
}

// These two append a block's part to the whole and empty it, so that its memory serves the next block.
template <class Value>
void move_values(std::vector<Value>& part, double share_done, std::vector<Value>& whole) {
  make_room(whole, part.size(), share_done);
  whole.insert(whole.end(), part.begin(), part.end());
  part.clear();
}

void move_offsets(std::vector<Count>& part, double share_done, std::vector<Count>& whole) {
  make_room(whole, part.size() - 1, share_done);
  const Count base = whole.back();
  for (const Count offset : std::span(part).subspan(1)) whole.push_back(base + offset);
  part.resize(1);
}

struct ParsedBlock {
  Partition rows;
  IdRuns runs;

  void move_to(double share_done, CollectedRows& collected) {
    move_values(rows.items, share_done, collected.database.rows.items);
    move_offsets(rows.offsets, share_done, collected.database.rows.offsets);
    move_values(runs.ids.bytes, share_done, collected.runs.ids.bytes);
    move_offsets(runs.ids.offsets, share_done, collected.runs.ids.offsets);
    move_offsets(runs.offsets, share_done, collected.runs.offsets);
  }
};

void unpack_texts(const std::string& packed, const std::function<void(std::string)>& take) {
  for (ByteReader reader(packed, "a message"); !reader.at_end();) take(reader.get<std::string>());
}

}  // namespace

void BlockParser::read_comment(std::string_view line) {
  line.remove_prefix(line.find_first_not_of(" \t"));
  if (line.starts_with(label_mark) || line.starts_with("@CONVERTED_FROM_")) declarations_.emplace_back(line);
}

// Each text goes to the rank that its hash names, so the work of removing repeats is shared.
std::vector<std::string> distinct_texts(const Communicator& ranks, const std::vector<std::string_view>& mine) {
  const std::unordered_set<std::string_view> local(mine.begin(), mine.end(), mine.size());
  if (ranks.size() == 1) return {local.begin(), local.end()};
  std::vector<std::string> outgoing(ranks.size());
  for (const std::string_view text : local) {
    outgoing[TextHash{}(text) % outgoing.size()] += ByteWriter().put(std::string(text)).bytes();
  }
  std::unordered_set<std::string> owned;
  for (const std::string& packed : ranks.exchange(std::move(outgoing))) {
    unpack_texts(packed, [&](std::string text) { owned.insert(std::move(text)); });
  }
  ByteWriter writer;
  for (const std::string& text : owned) writer.put(text);
  std::vector<std::string> all;
  unpack_texts(ranks.all_gather(writer.bytes()), [&](std::string text) { all.push_back(std::move(text)); });
  return all;
}

CollectedRows collect_rows(Runtime& runtime, const TextShare& share, const std::vector<BlockParser*>& parsers) {
  CollectedRows collected{.block_rows = {0}};
  Partition& rows = collected.database.rows;
  const Count blocks = share.block_count();
  std::vector<int> thread_of(blocks);
  runtime.ranks.agree([&] {
    std::vector<ParsedBlock> slots(wave_size());
    const auto parse = [&](Count block, Count slot, int thread) {
      // Neighbouring slots share cache lines, so the rows grow in a local.
      ParsedBlock parsed = std::move(slots[slot]);
      parsers[thread]->parse(block, parsed.rows, parsed.runs);
      slots[slot] = std::move(parsed);
      thread_of[block] = thread;
    };
    in_waves(blocks, parse, [&](Count block, Count slot) {
      slots[slot].move_to(double(block + 1) / double(blocks), collected);
      collected.block_rows.push_back(rows.size());
      runtime.progress.advance(block + 1, blocks);
    });
    share.require_unchanged();
  });
  std::vector<std::string_view> names;
  for (const BlockParser* parser : parsers) names.insert(names.end(), parser->names().begin(), parser->names().end());
  collected.database.dictionary = Dictionary(distinct_texts(runtime.ranks, names));
  std::vector<std::vector<Item>> numbers;
  numbers.reserve(parsers.size());
  for (const BlockParser* parser : parsers)
    numbers.push_back(numbers_in(collected.database.dictionary, parser->names()));
  parallel_for(blocks, [&](Count block, int) {
    const std::vector<Item>& number = numbers[thread_of[block]];
    const Count end = rows.offsets[collected.block_rows[block + 1]];
    for (Count place = rows.offsets[collected.block_rows[block]]; place < end; ++place) {
      rows.items[place] = number[rows.items[place]];
    }
  });
  normalize_rows(rows);
  number_rows(runtime.ranks, rows);
  for (const BlockParser* parser : parsers) {
    for (std::size_t kind = 0; kind < collected.skipped.size(); ++kind)
      collected.skipped[kind] += parser->skipped()[kind];
  }
  runtime.ranks.sum(collected.skipped);
  return collected;
}

std::string checked_name(std::string_view bytes, const std::string& encoding, const TextLimits& limits,
                         const std::function<std::string()>& place) {
  if (Count(bytes.size()) > limits.name_bytes) {
    throw input_error(fmt::format(
        "{}: the name {} is longer than {} bytes; check --separator, --ignore its column, or raise --max-name-length",
        place(), shown(bytes), limits.name_bytes));
  }
  auto name = decode_name(bytes, encoding);
  if (name) return std::move(*name);
  throw input_error(fmt::format("{}: {} is not valid {}; name the file's encoding, such as --encoding windows-1252",
                                place(), shown(bytes), encoding));
}

}  // namespace ruleveil::text
