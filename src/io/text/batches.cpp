#include "io/text/batches.hpp"

#include "io/text/text_share.hpp"

namespace ruleveil::text {
namespace {

constexpr Count least_kept_bytes = 32 << 20;
constexpr Count kept_bytes_of_item = 6;

// Hands the text of batches `first` to `end` - 1 to the sink, in order.
void format_batches(Count first, Count end, const FormatBatch& format, const StagedFile::Sink& sink) {
  std::vector<std::string> texts(wave_size());
  const auto work = [&](Count task, Count slot, int thread) {
    // Neighbouring slots share cache lines, so the text grows in a local.
    std::string text = std::move(texts[slot]);
    text.clear();
    format(first + task, thread, text);
    texts[slot] = std::move(text);
  };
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

// Ranks measure their text, and then write it at once. What does not fit in memory is formatted twice.
void write_at_once(Runtime& runtime, StagedFile& file, Count batches, const FormatBatch& format, Count kept_bytes) {
  std::vector<std::string> kept;
  Count size = 0;
  runtime.ranks.agree([&] {
    format_batches(0, batches, format, [&](std::string_view text) {
      size += Count(text.size());
      if (size <= kept_bytes) kept.emplace_back(text);
    });
  });
  file.append_pieces(size, [&](const StagedFile::Sink& sink) {
    for (const std::string& text : kept) sink(text);
    format_batches(Count(kept.size()), batches, format, sink);
  });
}

}  // namespace

void write_batches(Runtime& runtime, StagedFile& file, Count batches, const FormatBatch& format, Count mined_items) {
  if (is_compressed(file.path()) || runtime.ranks.size() == 1) return write_in_turns(runtime, file, batches, format);
  write_at_once(runtime, file, batches, format, least_kept_bytes + kept_bytes_of_item * mined_items);
}

}  // namespace ruleveil::text
