#include "confidential/answer_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "confidential/rearranging.hpp"
#include "io/text/text_file.hpp"

namespace ruleveil::confidential {
namespace {

// Takes the text up to the first of the separators, and that one, off the front.
std::string_view cut_off(std::string_view& text, std::string_view separators) {
  const std::string_view front = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(text.size(), front.size() + 1));
  return front;
}

Error form_error() {
  return input_error(
      "this is not an itemset in SPMF's text, such as `3 17 #SUP: 52`; mine with --itemsets frequent "
      "into a .txt file");
}

std::vector<Count> numbers_of(std::string_view text) {
  std::vector<Count> numbers;
  while (!text.empty()) {
    const std::string_view word = cut_off(text, " \t\r");
    if (word.empty()) continue;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), numbers.emplace_back());
    if (error != std::errc{} || end != word.data() + word.size() || numbers.back() < 0) throw form_error();
  }
  return numbers;
}

void add_line(std::string_view line, const std::vector<Item>& item_of_label, ItemsetTable& itemsets) {
  constexpr std::string_view mark = "#SUP:";
  if (line.find_first_not_of(" \t\r") == std::string_view::npos) return;
  const auto place = line.find(mark);
  if (place == std::string_view::npos) throw form_error();
  std::string_view measures = line.substr(place + mark.size());
  const std::vector<Count> count = numbers_of(cut_off(measures, "#"));
  if (count.size() != 1) throw form_error();
  Itemset items;
  for (const Count label : numbers_of(line.substr(0, place))) {
    if (label >= Count(item_of_label.size()) || item_of_label[label] == no_item) {
      throw input_error(fmt::format("the key has no item {}, so this answer is for another key", label));
    }
    items.push_back(item_of_label[label]);
  }
  normalize(items);
  if (!items.empty()) itemsets.append(items, count.front());  // some miners list the empty set
}

}  // namespace

Answer read_answer(const Communicator& ranks, const std::string& path, const OutsourcingKey& key) {
  std::vector<Item> item_of_label(std::ranges::max(key.labels) + 1, no_item);
  for (Item item = 0; item < key.labels.size(); ++item) item_of_label[key.labels[item]] = item;
  const text::TextFile file = text::open_text(ranks, path, {});
  const std::string content = text::read_head(ranks, file, file.begin, file.end - file.begin);
  Answer answer{file.name};
  Count line = 1;
  try {
    for (std::string_view rest = content; !rest.empty(); ++line) {
      add_line(cut_off(rest, "\n"), item_of_label, answer.itemsets);
    }
  } catch (const Error& error) {
    throw input_error(fmt::format("{}, line {}: {}", file.name, line, error.what()));
  }
  return answer;
}

}  // namespace ruleveil::confidential
