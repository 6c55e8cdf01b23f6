#include "io/ordered_output.hpp"

#include "parallel/threads.hpp"

namespace ruleveil {

Sink sink_on_root(const Communicator& ranks, std::function<void(std::string_view)> print) {
  return [ranks, print = std::move(print)](std::string_view bytes) {
    std::vector<std::string> outgoing(ranks.size());
    if (!ranks.is_root()) outgoing.front() = bytes;
    const std::vector<std::string> incoming = ranks.exchange(std::move(outgoing));
    ranks.on_root([&] {
      print(bytes);
      for (const std::string& text : incoming) print(text);
    });
  };
}

void write_pieces(const Communicator& ranks, Count pieces, const std::function<void(Count, int, std::string&)>& spell,
                  const Sink& sink) {
  std::vector<std::string> texts(ranks.maximum(Count{2} * thread_count()));
  const auto slots = Count(texts.size());
  for (Count first = 0; first < pieces; first += slots * ranks.size()) {
    ranks.agree([&] {
      parallel_for(slots, [&](Count slot, int thread) {
        const Count piece = first + slot * ranks.size() + ranks.rank();
        std::string text = std::move(texts[slot]);  // neighbours in the vector share a cache line
        text.clear();
        if (piece < pieces) spell(piece, thread, text);
        texts[slot] = std::move(text);
      });
    });
    for (Count slot = 0; slot < slots && first + slot * ranks.size() < pieces; ++slot) sink(texts[slot]);
  }
}

}  // namespace ruleveil
