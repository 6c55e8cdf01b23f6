#include "io/text/json_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "io/text/encoding.hpp"
#include "io/text/sample.hpp"

// The library checks each line. It cannot say where a value stands, which a release needs to leave the rest untouched.
namespace ruleveil::text {
namespace {

constexpr std::string_view json_blanks = " \t\r\n";
constexpr std::string_view joints = " \t\r\n,:";
constexpr std::size_t most_fields = 1000;

std::string_view after_any(std::string_view text, std::string_view skipped) {
  text.remove_prefix(std::min(text.find_first_not_of(skipped), text.size()));
  return text;
}

std::size_t length_of_value(std::string_view text) {
  if (text[0] != '"' && text[0] != '[' && text[0] != '{')
    return std::min(text.find_first_of(" \t\r\n,}", 1), text.size());
  std::size_t place = 0;
  for (int depth = 0; place == 0 || depth > 0; ++place) {
    if (text[place] == '"') {
      for (++place; text[place] != '"'; ++place) place += std::size_t(text[place] == '\\');
    }
    depth += int(text[place] == '[' || text[place] == '{') - int(text[place] == ']' || text[place] == '}');
  }
  return place;
}

// Takes the next value off the text, and the punctuation after it.
std::string_view take_value(std::string_view& text) {
  const std::string_view value = text.substr(0, length_of_value(text));
  text = after_any(text.substr(value.size()), joints);
  return value;
}

Cell cell_of(std::string_view value) {
  if (value[0] != '"') return {value, value};
  return {value, value.substr(1, value.size() - 2), true, value.find('\\') != std::string_view::npos};
}

std::string name_of_key(std::string_view key) {
  return decode_leniently(unescaped(key.substr(1, key.size() - 2)), utf8);
}

}  // namespace

bool is_json(std::string_view text) { return nlohmann::json::accept(text); }

void cut_json(std::string_view text, Record& record) {
  text = after_any(text, json_blanks);
  if (text[0] != '{') return record.cells.push_back(cell_of(take_value(text)));
  for (text = after_any(text.substr(1), json_blanks); text[0] != '}';) {
    record.keys.push_back(take_value(text));
    record.cells.push_back(cell_of(take_value(text)));
  }
}

Head read_json_top(const Head& head, const ReadOptions& options, Shape& shape) {
  const Sample sample = take_sample(head, shape.dialect);
  if (sample.empty() || sample.front().keys.empty()) {
    shape.columns = {{.name = options.item_column, .unnamed = true}};
    return head;
  }
  std::set<std::string> names;
  std::string example = "FIELD";
  for (const Record& record : sample) {
    for (std::size_t field = 0; field < record.keys.size() && names.size() < most_fields; ++field) {
      const std::string name = name_of_key(record.keys[field]);
      if (names.insert(name).second) shape.columns.push_back({.name = name});
      if (example == "FIELD" && record.cells[field].raw.starts_with('[')) example = as_argument(name);
    }
  }
  if (!options.item_column.empty()) return head;
  throw input_error(fmt::format("{} has a JSON object on each line; name its list of items, as in --item {}",
                                head.file_name, example));
}

std::size_t JsonColumns::column_of(std::string_view key) {
  if (const auto known = of_key_.find(key); known != of_key_.end()) return known->second;
  const auto column = std::ranges::find(shape_.columns, name_of_key(key), &Column::name);
  const std::size_t number = column == shape_.columns.end() ? no_column : column - shape_.columns.begin();
  if (of_key_.size() < 2 * most_fields) of_key_.emplace(key, number);
  return number;
}

void JsonColumns::spread(Record& record, std::string_view file_name) {
  const auto refusal = [&](const std::string& cause) {
    return input_error(place_of(file_name, record.line) + ": " + cause);
  };
  const Column& listed = shape_.columns[shape_.item_column];
  if (listed.unnamed) {
    if (record.keys.empty() && record.cells.size() == 1 && record.cells[0].raw.starts_with('[')) return;
    throw refusal(R"(this is no JSON list, such as ["tea", "jam"]; write all lines as lists, or all as objects)");
  }
  cells_.assign(shape_.columns.size(), {});
  keys_.assign(shape_.columns.size(), {});
  for (std::size_t field = 0; field < record.keys.size(); ++field) {
    const std::size_t column = column_of(record.keys[field]);
    if (column == no_column) continue;
    if (!keys_[column].empty()) throw refusal("the JSON object has " + shown(shape_.columns[column].name) + " twice");
    keys_[column] = record.keys[field];
    cells_[column] = record.cells[field];
  }
  std::swap(cells_, record.cells);
  std::swap(keys_, record.keys);
  const std::string_view list = record.cells[shape_.item_column].raw;
  if (list.starts_with('[') || list == "null") return;
  throw refusal(
      fmt::format(R"(this is no JSON object whose {} is a list, such as ["tea", "jam"])", shown(listed.name)));
}

void append_json(const Record& record, const std::vector<std::optional<std::string_view>>& values, std::string& text) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < record.cells.size(); ++column) {
    if (!record.cells[column].raw.empty()) columns.push_back(column);
  }
  std::ranges::sort(columns, {}, [&](std::size_t column) { return record.cells[column].raw.data(); });
  std::string_view rest = record.raw;
  for (const std::size_t column : columns) {
    const std::string_view value = record.cells[column].raw;
    text.append(rest.data(), values[column] ? value.data() : record.keys[column].data());
    rest.remove_prefix(value.data() + value.size() - rest.data());
    if (values[column]) {
      text += *values[column];
    } else if (after_any(rest, json_blanks).starts_with(',')) {
      rest = after_any(rest, joints);
    } else {
      text.erase(text.find_last_not_of(joints) + 1);
    }
  }
  text += rest;
}

}  // namespace ruleveil::text
