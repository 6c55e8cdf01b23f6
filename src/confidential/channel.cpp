#include "confidential/channel.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/spelling.hpp"

namespace ruleveil::confidential {

std::vector<int> Channel::others() const {
  std::vector<int> owners;
  for (int owner = 0; owner < size(); ++owner) {
    if (owner != me_) owners.push_back(owner);
  }
  return owners;
}

void Channel::require(bool well_formed, int from) const {
  if (well_formed) return;
  throw machine_error(fmt::format("{} sent a malformed message; check that all run the same ruleveil", name(from)));
}

std::vector<std::int64_t> Channel::announce_number(std::int64_t mine, std::int64_t most) {
  std::vector<std::int64_t> numbers;
  for (const auto& said : announce(std::vector{mine})) {
    require(said.front() >= 0 && said.front() <= most, int(numbers.size()));
    numbers.push_back(said.front());
  }
  return numbers;
}

std::vector<std::vector<std::string>> Channel::announce_texts(const std::vector<std::string>& mine,
                                                              std::size_t most_bytes) {
  for (const int other : others()) send_bytes(other, ByteWriter().put(mine).bytes());
  std::vector<std::vector<std::string>> all(size());
  all[me_] = mine;
  for (const int other : others()) {
    const std::string message = receive_bytes(other, most_bytes);
    ByteReader reader(message, "");
    try {
      all[other] = reader.get<std::vector<std::string>>();
    } catch (const Error&) {
      require(false, other);
    }
    require(reader.at_end(), other);
  }
  return all;
}

void agree_on(Channel& channel, const std::vector<Term>& terms) {
  constexpr std::size_t most_bytes = 1 << 16;
  std::vector<std::string> mine;
  mine.reserve(terms.size());
  for (const Term& term : terms) mine.push_back(term.value);
  const auto all = channel.announce_texts(mine, most_bytes);
  for (const int other : channel.others()) {
    const auto [ours, theirs] = std::ranges::mismatch(mine, all[other]);
    if (ours == mine.end() && theirs == all[other].end()) continue;
    channel.require(ours != mine.end() && theirs != all[other].end(), other);
    throw input_error(fmt::format("the owners disagree on {}: {} has {}, but {} has {}; no data was sent",
                                  terms[ours - mine.begin()].name, channel.name(channel.me()), *ours,
                                  channel.name(other), printable(theirs->substr(0, 200))));
  }
}

}  // namespace ruleveil::confidential
