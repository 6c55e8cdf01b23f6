#pragma once

#include <stdexcept>
#include <string>

namespace ruleveil {

enum class ExitStatus { done = 0, rule_visible = 1, bad_input = 2, machine_failure = 3, checkpointed = 75 };

// The message names the file, the line and the cause, and says what to do.
class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message) : std::runtime_error(message), status_(status) {}
  ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

inline Error hiding_error(const std::string& message) { return {ExitStatus::rule_visible, message}; }
inline Error input_error(const std::string& message) { return {ExitStatus::bad_input, message}; }
inline Error machine_error(const std::string& message) { return {ExitStatus::machine_failure, message}; }

// The exception being handled, as an Error: anything unforeseen counts as a failure of the machine.
Error current_error();

}  // namespace ruleveil
