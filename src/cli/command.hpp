#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "parallel/runtime.hpp"
#include "ruleveil/error.hpp"

// Commands are plain data, so that only parser.cpp pays for the parsing library.
namespace ruleveil::cli {

enum class Values { none, one, many };

// Receives each value of an option, and throws an input_error for a bad one. `option` is the long name.
using Take = std::function<void(const std::string& value, const std::string& option)>;

struct Option {
  std::string names;  // "-o,--output", or "DATA" for a positional argument
  std::string value_name;
  std::string help;
  Take take;
  Values values = Values::one;
  bool required = false;
  std::string group = "Options";

  // "--output", or "DATA".
  std::string long_name() const { return names.substr(names.find(',') + 1); }
};

// What the options common to all commands said.
struct Invocation {
  Runtime& runtime;
  std::optional<std::uint64_t> seed;
  bool quiet = false;
  bool on_terminal = false;  // whether a person, not a log, gets standard output; the same on all ranks
  std::function<void(std::string_view)> write_result;

  // Hands a result to the caller, from rank 0 alone.
  void print(std::string_view text) const;
};

struct Command {
  std::string name;  // "hide", or two words such as "outsource encrypt"
  std::string summary;
  std::string example;
  std::vector<Option> options;
  std::function<ExitStatus(const Invocation&)> run;

  void add(const std::vector<Option>& more) { options.insert(options.end(), more.begin(), more.end()); }
};

// Every command, the main job first.
std::vector<Command> commands();

}  // namespace ruleveil::cli
