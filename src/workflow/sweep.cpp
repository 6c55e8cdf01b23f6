#include "workflow/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "io/text/values.hpp"
#include "report/phrases.hpp"

namespace ruleveil {
namespace {

using Setting = Sweep::Setting;

Fraction value_of(std::string_view text, Setting setting, const std::string& option) {
  if (setting == Setting::secrets) {
    const Count secrets = text::parse_whole_number(text).value_or(0);
    if (secrets == 0) throw input_error(fmt::format("{} takes numbers of secrets from 1, not {}", option, text));
    return {secrets, 1};
  }
  const Fraction share = parse_fraction(text, option);
  if (setting == Setting::support && share.numerator == 0) throw input_error(option + ": a support must be above 0");
  if (setting == Setting::margin && share.numerator == share.denominator)
    throw input_error(option + ": a margin must be below 100%");
  return share;
}

void keep_first_lines(Count wanted, std::vector<RulePattern>& secrets) {
  std::set<Count> lines;
  for (const RulePattern& secret : secrets) lines.insert(secret.line);
  if (wanted > std::ssize(lines)) {
    throw input_error(
        fmt::format("--sweep asks for {}, but --rules has only {}", counted(wanted, "secret"), lines.size()));
  }
  const Count last = *std::next(lines.begin(), wanted - 1);
  std::erase_if(secrets, [&](const RulePattern& secret) { return secret.line > last; });
}

}  // namespace

Sweep parse_sweep(const std::string& text, const std::string& option) {
  const std::size_t sign = text.find('=');
  const auto* const name = std::find(Sweep::names.begin() + 1, Sweep::names.end(), text.substr(0, sign));
  if (sign == std::string::npos || name == Sweep::names.end()) {
    throw input_error(
        fmt::format("{} takes support, confidence, margin or secrets with its values, like support=1%,2%,5%; not {}",
                    option, text));
  }
  Sweep sweep{Setting(name - Sweep::names.begin()), {}};
  for (std::size_t begin = sign + 1; begin <= text.size();) {
    const std::size_t end = std::min(text.find(',', begin), text.size());
    begin = std::min(end, text.find_first_not_of(' ', begin));
    const Fraction value = value_of(std::string_view(text).substr(begin, end - begin), sweep.setting, option);
    if (std::ranges::count(sweep.values, value) == 0) sweep.values.push_back(value);
    begin = end + 1;
  }
  return sweep;
}

HidingRequest request_at(const Sweep& sweep, std::size_t step, HidingRequest request) {
  const Fraction value = sweep.values[step];
  switch (sweep.setting) {
    case Setting::none: break;
    case Setting::support: request.thresholds = {.support = value, .confidence = request.thresholds.confidence}; break;
    case Setting::confidence: request.thresholds.confidence = value; break;
    case Setting::margin: request.margin = value; break;
    case Setting::secrets: keep_first_lines(value.numerator, request.secrets); break;
  }
  return request;
}

}  // namespace ruleveil
