#include "cli/job_file.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace ruleveil::cli {
namespace {

std::string table_name(std::string command_name) {
  std::ranges::replace(command_name, ' ', '-');
  return command_name;
}

const Option* find_option(const Command& command, std::string_view key) {
  const auto option = std::ranges::find(command.options, key, key_of);
  return option == command.options.end() ? nullptr : &*option;
}

Error error_at(const toml::source_region& place, std::string_view cause) {
  return input_error(fmt::format("{}, line {}: {}", *place.path, place.begin.line, cause));
}

std::string text_of(const toml::node& node) {
  if (node.is_string()) return node.ref<std::string>();
  if (node.is_integer()) return std::to_string(node.ref<std::int64_t>());
  // The shortest text that reads back the same, which is what was typed: 0.07 stays 0.07.
  if (node.is_floating_point()) return fmt::format("{}", node.ref<double>());
  throw error_at(node.source(), "give text or a number");
}

std::vector<std::string> values_of(const toml::node& node, const Option& option) {
  if (option.values == Values::none) {
    if (!node.is_boolean()) throw error_at(node.source(), key_of(option) + " takes true or false");
    return std::vector<std::string>(node.ref<bool>() ? 1 : 0);
  }
  if (!node.is_array()) return {text_of(node)};
  if (option.values == Values::one) throw error_at(node.source(), key_of(option) + " takes one value, not a list");
  std::vector<std::string> values;
  for (const toml::node& element : *node.as_array()) values.push_back(text_of(element));
  return values;
}

// Of two options that exclude each other, the command line's replaces the file's.
bool is_overridden(std::string_view key, const GivenValues& typed) {
  const auto rivals = [&](const char* first, const char* second) {
    return (key == first && typed.contains(second)) || (key == second && typed.contains(first));
  };
  return rivals("min-support", "min-count") || rivals("header", "no-header");
}

// One more filter, or one more column to leave out, must not bring back what the job keeps from the release. A command
// that may read a release takes its columns as typed, since the job's are gone by then.
bool adds_up(const Command& command, std::string_view key) {
  return key == "where" || key == "freeze" || (key == "ignore" && find_option(command, "after-hide") == nullptr);
}

// `keep` is a probability to `randomize`, and a file of rules to the other commands. At the top of a job file, each
// passes over only what is plainly the other's, so that a slip is still refused.
bool is_for_another(const Command& command, std::string_view key, const toml::node& node) {
  if (key != "keep") return false;
  if (command.name != "randomize") return node.is_number();
  std::error_code absent;
  return node.is_string() && std::filesystem::is_regular_file(node.ref<std::string>(), absent);
}

// A job that also serves `hide` reads the original. Other data may be what `hide` made of that, which the same options
// would misread. Nothing if the data is the job's own, or nothing suggests a step before.
std::optional<std::string> after_hide(const toml::table& job, const GivenValues& values, const GivenValues& own) {
  const auto is_shared = [&](const char* key) { return job.contains(key) && !own.contains(key); };
  const auto data = values.find("data");
  if (data == values.end() || data->second.empty() || !(is_shared("ignore") || is_shared("skip-lines")))
    return std::nullopt;
  const auto is_data = [&](const toml::node& node) {
    std::error_code absent;
    return node.is_string() && std::filesystem::equivalent(node.ref<std::string>(), data->second.front(), absent);
  };
  const auto names_data = [&](toml::node_view<const toml::node> paths) {
    return paths.is_array() ? std::ranges::any_of(*paths.as_array(), is_data) : paths && is_data(*paths.node());
  };
  if (is_shared("data") || names_data(job["data"]) || names_data(job["hide"]["data"])) return std::nullopt;
  // Where either step has lists of its own, the shared ones do not say which columns are left.
  const bool has_own_lists = own.contains("ignore") || job["hide"]["ignore"] || job["hide"]["carry"];
  if (names_data(job["hide"]["output"]) && !has_own_lists) return "yes";
  return job.contains("hide") || values.contains("min-confidence") ? std::optional("auto") : std::nullopt;
}

toml::table parse_job(const std::string& path) {
  try {
    return toml::parse_file(path);
  } catch (const toml::parse_error& error) {
    if (!error.source().begin) throw input_error(fmt::format("{}: {}", path, error.description()));
    throw error_at(error.source(), error.description());
  }
}

}  // namespace

void add_job_file(const std::string& path, const Command& command, const std::vector<Command>& commands,
                  GivenValues& values) {
  const toml::table job = parse_job(path);
  const GivenValues typed = values;
  std::set<std::string> given_by_file;
  const auto add = [&](const Option& option, const toml::node& node) {
    const std::string key = key_of(option);
    if (is_overridden(key, typed) || !given_by_file.insert(key).second) return;
    const std::vector<std::string> listed = values_of(node, option);
    const auto [entry, is_new] = values.try_emplace(key, listed);
    if (is_new || !adds_up(command, key)) return;
    // The file's come first, since a typed comparison may rely on the rows that they leave out.
    entry->second = listed;
    std::ranges::copy_if(typed.at(key), std::back_inserter(entry->second),
                         [&](const std::string& value) { return std::ranges::count(listed, value) == 0; });
  };
  if (const toml::table* table = job[table_name(command.name)].as_table()) {
    for (const auto& [key, node] : *table) {
      const Option* option = find_option(command, key.str());
      if (option == nullptr) throw error_at(key.source(), fmt::format("{} has no option {}", command.name, key.str()));
      add(*option, node);
    }
  }
  const GivenValues own = values;
  for (const auto& entry : job) {
    const std::string_view key = entry.first.str();
    const toml::node& node = entry.second;
    const bool known = std::ranges::any_of(commands, [&](const Command& other) {
      return node.is_table() ? table_name(other.name) == key : find_option(other, key) != nullptr;
    });
    if (!known) throw error_at(entry.first.source(), fmt::format("{} is neither an option nor a command", key));
    // Otherwise `mine` with the job file of `hide` would write the secret rules where the release is expected.
    if (key == "output") throw error_at(node.source(), "put output in the table of one command, such as [hide]");
    const Option* option = find_option(command, key);
    if (option != nullptr && !node.is_table() && !is_for_another(command, key, node)) add(*option, node);
  }
  if (find_option(command, "after-hide") == nullptr) return;
  if (const auto answer = after_hide(job, values, own)) values.try_emplace("after-hide", std::vector{*answer});
}

}  // namespace ruleveil::cli
