#include "io/text/batches.hpp"

#include "io/text/text_difference.hpp"
#include "io/text/text_share.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::text {
namespace {

constexpr Count least_kept_bytes = 32 << 20;
constexpr Count kept_bytes_of_item = 6;

// Neighbouring strings share cache lines, so the text grows in a local.
void format_into(std::string& target, const FormatBatch& format, Count batch, int thread) {
  std::string text = std::move(target);
  text.clear();
  format(batch, thread, text);
  target = std::move(text);
}

// Hands the text of batches `first` to `end` - 1 to the sink, in order.
void format_batches(Count first, Count end, const FormatBatch& format, const StagedFile::Sink& sink) {
  std::vector<std::string> texts(wave_size());
  const auto work = [&](Count task, Count slot, int thread) { format_into(texts[slot], format, first + task, thread); };
  in_waves(end - first, work, [&](Count, Count slot) { sink(texts[slot]); });
}

// A compressed file has no offsets that can be known ahead, so ranks take turns, a wave at a time.
void write_in_turns(Runtime& runtime, StagedFile& file, Count batches, const FormatBatch& format) {
  const Count waves = (batches + wave_size() - 1) / wave_size();
  const Count first_wave = runtime.ranks.sum_before(waves);
  const Count all_waves = runtime.ranks.sum(waves);
  std::string joined;
  for (Count wave = 0; wave < all_waves; ++wave) {
    joined.clear();
    runtime.ranks.agree([&] {
      if (wave < first_wave || wave >= first_wave + waves) return;
      const Count first = (wave - first_wave) * wave_size();
      format_batches(first, std::min(batches, first + wave_size()), format, [&](auto text) { joined += text; });
    });
    file.append(joined);
    runtime.progress.advance(wave + 1, all_waves);
  }
}

// Ranks measure their text, and then write it at once. Meanwhile they keep how it differs from the source, if there is
// one. What does not fit in memory is formatted twice.
void write_at_once(Runtime& runtime, StagedFile& file, Count batches, const FormatBatch& format, Count kept_bytes,
                   const TextShare* source) {
  std::vector<std::string> sources(thread_count());
  const auto source_of = [&](Count batch, int thread) -> std::string_view {
    if (source != nullptr) source->open(batch, sources[thread]);
    return sources[thread];
  };
  const char line_break = source != nullptr ? source->dialect().line_break : '\n';
  std::vector<TextDifference> kept;
  Count size = 0;
  runtime.ranks.agree([&] {
    std::vector<std::string> texts(thread_count());
    std::vector<TextDifference> differences(wave_size());
    const auto measure = [&](Count batch, Count slot, int thread) {
      format_into(texts[thread], format, batch, thread);
      differences[slot] = {source_of(batch, thread), texts[thread], line_break};
    };
    in_waves(batches, measure, [&](Count, Count slot) {
      size += differences[slot].text_bytes();
      kept_bytes -= differences[slot].memory_bytes();
      if (kept_bytes >= 0) kept.push_back(std::move(differences[slot]));
    });
  });
  const auto format_again = [&](Count batch, int thread, std::string& text) {
    batch < std::ssize(kept) ? kept[batch].apply(source_of(batch, thread), text) : format(batch, thread, text);
  };
  file.append_pieces(size, [&](const StagedFile::Sink& sink) { format_batches(0, batches, format_again, sink); });
}

}  // namespace

void write_batches(Runtime& runtime, StagedFile& file, Count batches, const FormatBatch& format, Count mined_items,
                   const TextShare* source) {
  if (is_compressed(file.path()) || runtime.ranks.size() == 1) return write_in_turns(runtime, file, batches, format);
  write_at_once(runtime, file, batches, format, least_kept_bytes + kept_bytes_of_item * mined_items, source);
}

}  // namespace ruleveil::text
