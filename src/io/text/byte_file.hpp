#pragma once

#include <array>
#include <string>
#include <string_view>

#include "ruleveil/itemset.hpp"

namespace ruleveil::text {

// Bytes that threads read at any offset: an input, or a scratch file that has no name and that only we can read.
class ByteFile {
 public:
  explicit ByteFile(std::string path);
  ByteFile();
  ByteFile(const ByteFile&) = delete;
  ByteFile& operator=(const ByteFile&) = delete;
  ~ByteFile();

  Count size() const { return size_; }
  // Replaces the buffer by the bytes from `begin` up to `end`.
  void read(Count begin, Count end, std::string& buffer) const;
  void append(std::string_view bytes);

  // Refuses an input that was written to or replaced since it was opened.
  void require_unchanged() const;

 private:
  using Stamp = std::array<Count, 4>;

  std::string path_;  // empty for a scratch file
  int descriptor_ = -1;
  Count size_ = 0;
  Stamp stamp_{};
};

}  // namespace ruleveil::text
