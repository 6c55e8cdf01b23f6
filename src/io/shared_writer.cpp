#include "io/shared_writer.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <numeric>

#include "io/descriptor.hpp"
#include "parallel/threads.hpp"

namespace ruleveil {
namespace {

constexpr Count page_bytes = Count{1} << 16;  // the largest that Linux uses
constexpr std::size_t extent_bytes = std::size_t{1} << 18;

// Each stretch of the file starts for the disk once it is full, so that the final fsync has little left to wait for.
bool write_at(int descriptor, Count place, std::string_view bytes) {
  const auto size = Count(bytes.size());
  for (Count done = 0; done < size;) {
    const ssize_t written = pwrite(descriptor, bytes.data() + done, size - done, place + done);
    if (written < 0 && errno != EINTR) return false;
    done += std::max<ssize_t>(written, 0);
  }
  constexpr Count stretch = Count{1} << 21;
  const Count first = place / stretch * stretch;
  const Count end = (place + size) / stretch * stretch;
  if (first < end) sync_file_range(descriptor, first, end - first, SYNC_FILE_RANGE_WRITE);
  return true;
}

bool read_at(int descriptor, Count place, std::span<char> bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pread(descriptor, bytes.data() + done, bytes.size() - done, place + Count(done));
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    done += std::max<ssize_t>(count, 0);
  }
  return true;
}

}  // namespace

// Fletcher's sums in four lanes, which keep up with the memory.
SharedWriter::Checksum SharedWriter::checksum_of(std::string_view bytes) {
  using Lanes = std::array<std::uint64_t, 4>;
  Lanes first{};
  Lanes second{};
  const auto add = [&](const char* source, std::size_t size) {
    Lanes words{};
    std::memcpy(words.data(), source, size);
    for (std::size_t lane = 0; lane < words.size(); ++lane) second[lane] += first[lane] += words[lane];
  };
  for (; bytes.size() > sizeof(Lanes); bytes.remove_prefix(sizeof(Lanes))) add(bytes.data(), sizeof(Lanes));
  add(bytes.data(), bytes.size());
  return std::bit_cast<Checksum>(std::array{first, second});
}

void SharedWriter::write_from(Count place, const std::function<void(const Sink&)>& produce) {
  Descriptor file(-1);
  produce([&](std::string_view bytes) {
    if (bytes.empty()) return;
    if (!file.is_open()) file = Descriptor(path_, O_WRONLY);
    if (!file.is_open() || !write_at(file.number(), place, bytes)) throw write_error(name_);
    for (std::size_t done = 0; done < bytes.size(); done += extent_bytes) {
      const std::string_view part = bytes.substr(done, extent_bytes);
      extents_.push_back({place, Count(part.size()), checksum_of(part)});
      place += Count(part.size());
    }
  });
  if (file.is_open() && close(file.release()) != 0) throw write_error(name_);
}

// A rank whose bytes begin in the middle of a page sends that part to the rank with the page's first new byte.
void SharedWriter::append(Count size, const std::function<void(const Sink&)>& produce) {
  std::vector<Count> ends = ranks_.all_gather(std::vector{size});
  std::inclusive_scan(ends.begin(), ends.end(), ends.begin(), std::plus<>(), size_);
  const Count end = ends[ranks_.rank()];
  const Count begin = end - size;
  const Count page = begin / page_bytes * page_bytes;
  const Count first_new = std::max(page, size_);
  const Count given = first_new == begin ? 0 : std::min(size, page + page_bytes - begin);
  size_ = ends.back();

  std::string start;
  ranks_.agree([&] {
    Count produced = 0;
    write_from(begin + given, [&](const Sink& sink) {
      produce([&](std::string_view bytes) {
        const std::string_view head = bytes.substr(0, given - start.size());
        start += head;
        sink(bytes.substr(head.size()));
        produced += Count(bytes.size());
      });
    });
    if (produced != size)
      throw machine_error(fmt::format("cannot write {}: its text is not of the foreseen size", name_));
  });
  std::vector<std::string> outgoing(ranks_.size());
  if (given > 0) outgoing[std::ranges::upper_bound(ends, first_new) - ends.begin()] = std::move(start);
  const std::vector<std::string> incoming = ranks_.exchange(std::move(outgoing));
  ranks_.agree([&] { write_from(end, [&](const Sink& sink) { std::ranges::for_each(incoming, sink); }); });
}

void SharedWriter::truncate(Count size) {
  size_ = size;
  while (!extents_.empty() && extents_.back().place >= size) extents_.pop_back();
  ranks_.on_root([&] {
    const Descriptor file(path_, O_WRONLY);
    if (!file.is_open() || ftruncate(file.number(), size) != 0) throw write_error(name_);
  });
}

void SharedWriter::flush() const {
  ranks_.agree([&] {
    const Descriptor file(path_, O_WRONLY);
    if (!file.is_open() || fsync(file.number()) != 0) throw write_error(name_);
  });
}

void SharedWriter::drop_cache() const {
  ranks_.agree([&] {
    const Descriptor file(path_, O_RDONLY);
    if (!file.is_open()) throw read_back_error(name_);
    posix_fadvise(file.number(), 0, 0, POSIX_FADV_DONTNEED);
  });
}

void SharedWriter::check() const {
  if (size_ == 0) return;
  ranks_.agree([&] {
    const Descriptor file(path_, O_RDONLY);
    if (lseek(file.number(), 0, SEEK_END) != size_) throw read_back_error(name_);
    std::vector<std::vector<char>> buffers(thread_count());
    parallel_blocks(std::ssize(extents_), 16, [&](Count first, Count end, int thread) {
      for (const Extent& extent : std::span(extents_).subspan(first, end - first)) {
        std::vector<char>& buffer = buffers[thread];
        buffer.resize(std::max<std::size_t>(buffer.size(), extent.size));
        if (!read_at(file.number(), extent.place, std::span(buffer).first(extent.size)) ||
            checksum_of({buffer.data(), std::size_t(extent.size)}) != extent.checksum) {
          throw read_back_error(name_);
        }
      }
    });
  });
}

}  // namespace ruleveil
