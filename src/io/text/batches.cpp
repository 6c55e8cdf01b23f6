#include "io/text/batches.hpp"

#include "io/text/text_share.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::text {

void write_batches(Runtime& runtime, StagedFile& file, Count batches, const FormatBatch& format) {
  const Communicator& ranks = runtime.ranks;
  const Count waves = (batches + wave_size() - 1) / wave_size();
  const Count first_wave = ranks.sum_before(waves);
  const Count all_waves = ranks.sum(waves);
  std::vector<std::string> texts(wave_size());
  std::string joined;
  for (Count wave = 0; wave < all_waves; ++wave) {
    joined.clear();
    ranks.agree([&] {
      if (wave < first_wave || wave >= first_wave + waves) return;
      const Count first = (wave - first_wave) * wave_size();
      const Count size = std::min(wave_size(), batches - first);
      parallel_for(size, [&](Count slot, int thread) {
        std::string text = std::move(texts[slot]);
        text.clear();
        format(first + slot, thread, text);
        texts[slot] = std::move(text);
      });
      for (Count slot = 0; slot < size; ++slot) joined += texts[slot];
    });
    file.append(joined);
    runtime.progress.advance(wave + 1, all_waves);
  }
}

}  // namespace ruleveil::text
