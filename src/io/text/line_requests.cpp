#include "io/text/line_requests.hpp"

#include <algorithm>

#include "parallel/row_owners.hpp"

namespace ruleveil::text {

std::vector<std::string> ask_of_lines(const Communicator& ranks, const TextOrigin& origin, const ItemNames& names,
                                      const std::vector<Count>& lines,
                                      const std::function<void(RowWalker&, ByteWriter&)>& read) {
  const RowOwners owners(ranks, origin.first_row);
  std::vector<std::vector<Count>> questions(ranks.size());
  for (const Count line : lines) questions[owners.of(line)].push_back(line);
  questions = ranks.exchange(std::move(questions));
  std::vector<Count> wanted;
  for (const std::vector<Count>& of_rank : questions) wanted.insert(wanted.end(), of_rank.begin(), of_rank.end());
  std::ranges::sort(wanted);
  wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());

  const std::string packed = visit_rows(ranks, origin, names, [&](RowWalker& walker, ByteWriter& findings) {
    if (!std::ranges::binary_search(wanted, origin.first_row + walker.row())) return;
    ByteWriter answer;
    read(walker, answer);
    findings.put(answer.bytes());
  });
  std::vector<std::string> found;
  for (ByteReader reader(packed, "a message"); !reader.at_end();) found.push_back(reader.get<std::string>());
  std::vector<std::string> replies;
  for (const std::vector<Count>& of_rank : questions) {
    ByteWriter reply;
    for (const Count line : of_rank) reply.put(found[std::ranges::lower_bound(wanted, line) - wanted.begin()]);
    replies.push_back(reply.bytes());
  }
  replies = ranks.exchange(std::move(replies));

  std::vector<ByteReader> readers;
  readers.reserve(replies.size());
  for (const std::string& reply : replies) readers.emplace_back(reply, "a message");
  std::vector<std::string> answers;
  answers.reserve(lines.size());
  for (const Count line : lines) answers.push_back(readers[owners.of(line)].get<std::string>());
  return answers;
}

}  // namespace ruleveil::text
