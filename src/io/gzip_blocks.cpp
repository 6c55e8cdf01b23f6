#include "io/gzip_blocks.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>

#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

constexpr Count block_bytes = Count{1} << 18;

// Moves each block's text to the rank that holds its first byte.
std::string align_to_blocks(const Communicator& ranks, std::string text) {
  const Count start = ranks.sum_before(Count(text.size()));
  const std::vector<Count> starts = ranks.all_gather(std::vector{start});
  std::vector<std::string> outgoing(ranks.size());
  if (const Count inside = start % block_bytes; inside > 0) {
    const auto holder = std::ranges::upper_bound(starts, start - inside) - starts.begin() - 1;
    outgoing[holder] = text.substr(0, block_bytes - inside);
    text.erase(0, block_bytes - inside);
  }
  for (const std::string& part : ranks.exchange(std::move(outgoing))) text += part;
  return text;
}

}  // namespace

std::string gzip_member(std::string_view text) {
  constexpr int gzip_wrapper = 16;
  constexpr int level = 4;  // much faster than the default, for slightly larger files
  z_stream stream{};
  if (deflateInit2(&stream, level, Z_DEFLATED, MAX_WBITS + gzip_wrapper, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> ending(&stream, deflateEnd);
  std::string member(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(text.data());
  stream.avail_in = uInt(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(member.data());
  stream.avail_out = uInt(member.size());
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END) throw machine_error("zlib could not compress a block");
  member.resize(stream.total_out);
  return member;
}

GzipBlocks compress_blocks(const Communicator& ranks, std::string_view carried, std::string_view bytes) {
  const std::string text = align_to_blocks(ranks, std::string(ranks.is_root() ? carried : "").append(bytes));
  const Count full_blocks = Count(text.size()) / block_bytes;
  GzipBlocks blocks{.remainder = ranks.all_gather(text.substr(full_blocks * block_bytes))};
  ranks.agree([&] {
    std::vector<std::string> members(full_blocks);
    parallel_for(full_blocks, [&](Count block, int /*thread*/) {
      members[block] = gzip_member(std::string_view(text).substr(block * block_bytes, block_bytes));
    });
    for (const std::string& member : members) blocks.members += member;
  });
  return blocks;
}

}  // namespace ruleveil
