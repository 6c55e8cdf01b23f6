#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "parallel/communicator.hpp"

namespace ruleveil::test {

// A temporary folder that all ranks share. Making and ending it are collective.
class Scratch {
 public:
  explicit Scratch(Communicator ranks) : ranks_(std::move(ranks)) {
    ranks_.on_root([&] {
      folder_ = std::filesystem::temp_directory_path() / "ruleveil-XXXXXX";
      if (mkdtemp(folder_.data()) == nullptr) throw machine_error("cannot make " + folder_);
    });
    ranks_.broadcast(folder_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (std::uncaught_exceptions() == 0) ranks_.barrier();
    std::error_code ignored;
    if (ranks_.is_root()) std::filesystem::remove_all(folder_, ignored);
  }

  const std::string& folder() const { return folder_; }
  std::string operator/(const std::string& name) const { return folder_ + "/" + name; }

 private:
  Communicator ranks_;
  std::string folder_;
};

}  // namespace ruleveil::test
