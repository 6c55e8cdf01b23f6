#include "report/json.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ruleveil {
namespace {

// A path need not be UTF-8.
std::string text_of(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || std::string_view("-_./,:=%+@").find(char(byte)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char character : word) quoted += character == '\'' ? "'\\''" : std::string(1, character);
  return quoted + '\'';
}

std::string command_line(const RunRecord& run) {
  std::string line = "ruleveil " + run.command;
  for (const GivenOption& option : run.given) {
    if (!option.name.empty()) line += ' ' + option.name;
    if (option.value)
      line += (option.value->starts_with('-') && !option.name.empty() ? '=' : ' ') + shell_word(*option.value);
  }
  return line;
}

}  // namespace

Json JsonReport::item(const std::string& name) {
  if (const auto label = labels_.find(name); label != labels_.end()) used_labels_.insert(*label);
  return name;
}

Json JsonReport::sides(ItemSpan antecedent, ItemSpan consequent) {
  const auto names = [&](ItemSpan items) {
    Json list = Json::array();
    for (const Item one : items) list.push_back(item(dictionary_.name(one)));
    return list;
  };
  Json rule;
  rule["antecedent"] = names(antecedent);
  rule["consequent"] = names(consequent);
  return rule;
}

void JsonReport::add_long_list(std::string_view name, std::size_t size,
                               const std::function<Json(std::size_t)>& element_at) {
  long_lists_ += fmt::format(",\n \"{}\": [", name);
  for (std::size_t place = 0; place < size; ++place)
    long_lists_.append(place == 0 ? "\n  " : ",\n  ").append(text_of(element_at(place), -1));
  long_lists_ += "\n ]";
}

std::string JsonReport::text() {
  fields["labels"] = used_labels_;
  std::string text = text_of(fields, 1);
  return text.insert(text.rfind('\n'), long_lists_) + '\n';
}

Json settings_json(const RunRecord& run) {
  const StatedThresholds& thresholds = run.thresholds;
  const auto file_json = [](const SignedFile& file) {
    return Json{{"role", file.role},
                {"path", file.path},
                {"sha256", file.is_of_pieces ? Json() : or_null(file.sha256)},
                {"sha256_of_pieces", file.is_of_pieces ? or_null(file.sha256) : Json()}};
  };
  return {{"command", command_line(run)},
          {"min_support", thresholds.support ? Json(thresholds.support->value()) : Json()},
          {"min_confidence", thresholds.confidence.value_or(Fraction{}).value()},
          {"ranks", run.ranks},
          {"threads", run.threads},
          {"version", RULEVEIL_VERSION},
          {"date", run.date.empty() ? Json() : Json(run.date)},
          {"files", listed(run.files, file_json, whole_list)}};
}

Json phases_json(const RunRecord& run) {
  return listed(run.phases, [](const PhaseCost& phase) {
    return Json{{"name", phase.name},
                {"greatest_seconds", phase.greatest_seconds},
                {"least_seconds", phase.least_seconds},
                {"mean_seconds", phase.mean_seconds},
                {"critical_seconds", phase.critical_seconds},
                {"collectives", phase.collectives},
                {"bytes_sent", phase.bytes_sent},
                {"peak_memory_bytes", phase.peak_memory_bytes}};
  });
}

}  // namespace ruleveil
