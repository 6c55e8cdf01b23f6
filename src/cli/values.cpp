#include "cli/values.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cmath>

namespace ruleveil::cli {
namespace {

template <class Number>
bool parse_number(const std::string& text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size();
}

}  // namespace

Count parse_count(const std::string& value, const std::string& option, Count least, Count most) {
  Count count = 0;
  if (parse_number(value, count) && count >= least && count <= most) return count;
  const std::string limit = most == no_limit ? "up" : fmt::format("to {}", most);
  throw input_error(fmt::format("{} takes a whole number from {} {}, not {}", option, least, limit, value));
}

double parse_positive(const std::string& value, const std::string& option) {
  double number = 0;
  if (parse_number(value, number) && std::isfinite(number) && number > 0) return number;
  throw input_error(fmt::format("{} takes a number above 0, not {}", option, value));
}

std::size_t parse_choice(const std::string& value, const std::string& option, const std::vector<std::string>& words) {
  std::string known;
  for (std::size_t place = 0; place < words.size(); ++place) {
    if (boost::algorithm::iequals(words[place], value)) return place;
    known += (place == 0 ? "" : place + 1 < words.size() ? ", " : " or ") + words[place];
  }
  throw input_error(fmt::format("{} takes {}, not {}", option, known, value));
}

Take text_into(std::string& target) {
  return [&target](const std::string& value, const std::string&) { target = value; };
}

Take texts_into(std::vector<std::string>& target) {
  return [&target](const std::string& value, const std::string&) { target.push_back(value); };
}

Take list_into(std::vector<std::string>& target) {
  return [&target](const std::string& value, const std::string& option) {
    std::vector<std::string> elements(1);
    bool quoted = false;
    for (std::size_t place = 0; place < value.size(); ++place) {
      if (value[place] == '"' && quoted && value[place + 1] == '"') {
        elements.back() += value[++place];
      } else if (value[place] == '"') {
        quoted = !quoted;
      } else if (value[place] == ',' && !quoted) {
        elements.emplace_back();
      } else {
        elements.back() += value[place];
      }
    }
    if (quoted) throw input_error(fmt::format("{} has a quote that never closes: {}", option, value));
    for (const std::string& element : elements) target.push_back(boost::algorithm::trim_copy(element));
  };
}

Option flag(std::string names, std::string help, bool& target) {
  const auto take = [&target](const std::string&, const std::string&) { target = true; };
  return {std::move(names), "", std::move(help), take, Values::none};
}

Option required(Option option) {
  option.required = true;
  return option;
}

Option repeatable(Option option) {
  option.values = Values::many;
  return option;
}

std::vector<Option> grouped(const std::string& group, std::vector<Option> options) {
  for (Option& option : options) option.group = group;
  return options;
}

}  // namespace ruleveil::cli
