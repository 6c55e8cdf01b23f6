#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "parallel/communicator.hpp"

namespace ruleveil {

// Writes the ranks' bytes into one file, and can tell later whether they are still there. Every call is collective.
//
// An NFS client may write whole pages where it was given a part of one, and shows its bytes to other nodes only when
// it closes the file. So a page has one writer in each call, and the file is closed between calls.
class SharedWriter {
 public:
  using Sink = std::function<void(std::string_view)>;

  // The file exists already. Errors speak of it as `name`.
  SharedWriter(Communicator ranks, std::string path, std::string name)
      : ranks_(std::move(ranks)), path_(std::move(path)), name_(std::move(name)) {}

  Count size() const { return size_; }
  // Adds each rank's `size` bytes in rank order. `produce` hands them over piece by piece, and makes no collective
  // call.
  void append(Count size, const std::function<void(const Sink&)>& produce);
  // Goes back to a size that the file had between two calls.
  void truncate(Count size);
  // Gets all that was written to the file, by any means, to the disk.
  void flush() const;
  // Makes later reads of a flushed file come from the disk.
  void drop_cache() const;
  // Throws unless the file holds what was appended.
  void check() const;

 private:
  using Checksum = std::array<std::uint64_t, 8>;
  struct Extent {
    Count place = 0;
    Count size = 0;
    Checksum checksum{};
  };
  static Checksum checksum_of(std::string_view bytes);
  void write_from(Count place, const std::function<void(const Sink&)>& produce);

  Communicator ranks_;
  std::string path_;
  std::string name_;
  Count size_ = 0;
  std::vector<Extent> extents_;  // that this rank wrote
};

}  // namespace ruleveil
