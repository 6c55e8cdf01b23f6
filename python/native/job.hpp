#pragma once

#include <atomic>
#include <mutex>

#include "cli/parser.hpp"

namespace ruleveil::python {

struct OptionForm {
  std::string value_name;
  bool is_flag = false;
  bool is_repeatable = false;
};
std::map<std::string, OptionForm> options_of(const std::string& command);

// The values, with those of the job file that `config` names in place of that option.
cli::GivenValues with_job_file(const std::string& command, cli::GivenValues values);

// Held by whatever uses the state that a process has once: the locks of outputs, and the flag that interrupts.
std::mutex& process_mutex();

struct News {
  std::string phase;
  std::optional<double> share_done;
  std::vector<std::string> notes;  // since the last news
};

// One run of one of the program's commands. While a thread runs it, another may ask for news or interrupt it.
class Job final : private Progress {
 public:
  // Returns what the program would print, on rank 0. Collective.
  std::string run(const Communicator& ranks, const std::string& command, cli::GivenValues values, bool on_terminal);
  News take_news();
  void interrupt() { is_interrupted_ = true; }

 private:
  void begin(std::string_view phase) override;
  void advance(Count done, Count total) override;
  void note(std::string_view text) override;

  std::atomic<bool> is_interrupted_ = false;
  std::mutex news_mutex_;
  News news_;
};

}  // namespace ruleveil::python
