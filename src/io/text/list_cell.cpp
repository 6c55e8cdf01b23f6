#include "io/text/list_cell.hpp"

#include <algorithm>
#include <array>

namespace ruleveil::text {
namespace {

struct Brackets {
  std::string_view open;
  std::string_view close;
};

constexpr std::array<Brackets, 4> all_brackets{{{"[", "]"}, {"{", "}"}, {"(", ")"}, {"frozenset({", "})"}}};

bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n'; }
bool is_quote(char byte) { return byte == '"' || byte == '\''; }

std::string_view without_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// The brackets of `(blank)` and of `[old] tea,jam [new]` belong to names.
bool encloses(const Brackets& brackets, std::string_view inside, char split) {
  if (inside.empty() || is_quote(inside.front())) return true;
  if (brackets.open == "(" && inside.find(split) == nowhere) return false;
  return inside.find(brackets.close.front()) >= inside.find(brackets.open.back());
}

// Returns the text between the brackets, or the whole value if it has none.
std::string_view take_brackets(std::string_view value, char split, CellList& list) {
  list.open = list.close = {};
  for (const Brackets& brackets : all_brackets) {
    const std::size_t length = brackets.open.size() + brackets.close.size();
    if (value.size() < length || !value.starts_with(brackets.open) || !value.ends_with(brackets.close)) continue;
    const std::string_view inside = without_blanks(value.substr(brackets.open.size(), value.size() - length));
    if (!encloses(brackets, inside, split)) break;
    list.open = {value.data(), inside.data()};
    list.close = value.substr(list.open.size() + inside.size());
    return inside;
  }
  return value;
}

// The element in quotes that the text starts with, or an empty one.
Cell quoted_element(std::string_view text) {
  bool escaped = false;
  for (std::size_t place = 1; place < text.size(); ++place) {
    if (text[place] == text.front()) return {text.substr(0, place + 1), text.substr(1, place - 1), true, escaped};
    if (text[place] != '\\') continue;
    escaped = true;
    ++place;
  }
  return {};
}

// As a word processor leaves a list: with curly quotes, or a no-break space before the quotes.
bool has_spoilt_quotes(std::string_view element) {
  return std::ranges::any_of(std::array{"‘", "“", "\u00a0'", "\u00a0\""},
                             [&](std::string_view start) { return element.starts_with(start); });
}

// A list with text before or after its brackets.
bool opens_quoted_list(std::string_view element) {
  return element.find("['") != nowhere || element.find("[\"") != nowhere;
}

}  // namespace

bool parse_list(std::string_view value, char split, CellList& list) {
  list.elements.clear();
  std::string_view rest = take_brackets(value, split, list);
  const bool bracketed = !list.open.empty();
  const auto ends_element = [&](char byte) { return byte == split || (split == ' ' && is_blank(byte)); };
  while (!rest.empty()) {
    if (is_blank(rest.front()) || rest.front() == split) {
      rest.remove_prefix(1);
      continue;
    }
    if (list.open.starts_with('[') && (rest.front() == '[' || rest.front() == '{')) return false;
    Cell element = rest.front() == '"' || (bracketed && is_quote(rest.front())) ? quoted_element(rest) : Cell{};
    const std::string_view after = rest.substr(element.raw.size());
    const std::size_t length = std::find_if(after.begin(), after.end(), ends_element) - after.begin();
    if (!element.quoted || !without_blanks(after.substr(0, length)).empty()) {
      const std::string_view bare = without_blanks(rest.substr(0, element.raw.size() + length));
      if (bracketed ? element.quoted || has_spoilt_quotes(bare) : opens_quoted_list(bare)) return false;
      element = {bare, bare};
    }
    list.elements.push_back(element);
    rest = after.substr(length);
  }
  return true;
}

}  // namespace ruleveil::text
