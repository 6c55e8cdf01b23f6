#include "io/text/text_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <filesystem>

#include "io/text/byte_stream.hpp"
#include "io/text/encoding.hpp"

namespace ruleveil::text {
namespace {

using namespace std::string_view_literals;

struct ForeignFormat {
  std::string_view signature;
  std::string_view advice;
};

constexpr std::string_view feather_advice =
    "a Feather (Arrow) file; give it to the Python package ruleveil, which reads .feather, or export it as CSV";

constexpr std::array<ForeignFormat, 11> foreign_formats{{
    {"PK\3\4",
     "a spreadsheet (.xlsx, .ods) or a zip archive; save the sheet as CSV UTF-8, or unpack the archive; the Python "
     "package ruleveil reads .xlsx as it is"},
    {"\xd0\xcf\x11\xe0", "an Excel spreadsheet (.xls); save the sheet as CSV UTF-8"},
    {"PAR1\x15", "a Parquet file; give it to the Python package ruleveil, which reads .parquet, or export it as CSV"},
    {"ARROW1\0"sv, feather_advice},
    {"FEA1\0"sv, feather_advice},
    {"SQLite format 3\0"sv,
     "an SQLite database; export a table as CSV, as in sqlite3 -csv -header FILE 'select * from T'"},
    {"\x89HDF", "an HDF5 file; give it uncompressed, by a name that ends in .h5"},
    {"\xfd\x37zXZ", "compressed by xz; unpack it, or use gzip"},
    {"\x28\xb5\x2f\xfd", "compressed by zstd; unpack it, or use gzip"},
    {"BZh91AY", "compressed by bzip2; unpack it, or use gzip"},
    {gzip_signature, "compressed twice; unpack it once"},
}};

// Takes the encoding from the first bytes, and returns the length of their byte-order mark.
std::size_t settle_encoding(std::string_view start, const ReadOptions& options, TextFile& file) {
  for (const ForeignFormat& format : foreign_formats) {
    if (start.starts_with(format.signature)) throw input_error(fmt::format("{} is {}", file.name, format.advice));
  }
  file.encoding = options.encoding.empty() ? utf8 : canonical_encoding(options.encoding);
  if (const auto mark = find_byte_order_mark(start)) {
    file.encoding = mark->encoding;
    file.byte_order_mark = start.substr(0, mark->length);
  }
  file.cell_encoding = extends_ascii(file.encoding) ? file.encoding : utf8;
  if (file.cell_encoding == file.encoding && start.find('\0') != std::string_view::npos) {
    throw input_error(file.name + " holds zero bytes, so it is not text; if it is UTF-16, give --encoding utf-16le");
  }
  return file.byte_order_mark.size();
}

void copy_stream(const std::string& path, const ReadOptions& options, TextFile& file) {
  ByteStream stream(path, file.name);
  std::string_view chunk = stream.next();
  chunk.remove_prefix(settle_encoding(chunk, options, file));
  file.streamed = true;
  file.begin = 0;
  file.bytes = std::make_shared<ByteFile>();
  Transcoder decoder(file.encoding, file.cell_encoding);
  Count unbroken_bytes = 0;
  const auto keep = [&](std::string_view text) {
    unbroken_bytes = text.find_first_of("\r\n"sv) == std::string_view::npos ? unbroken_bytes + Count(text.size()) : 0;
    if (unbroken_bytes > options.limits.line_bytes) throw long_line_error(file.name, options.limits);
    file.bytes->append(text);
  };
  for (;; chunk = stream.next()) {
    if (file.encoding == file.cell_encoding) {
      keep(chunk);
    } else if (const auto decoded = decoder.convert(chunk, chunk.empty())) {
      keep(*decoded);
    } else {
      throw input_error(
          fmt::format("{} is not valid {}; check --encoding, or copy it again", file.name, file.encoding));
    }
    if (chunk.empty()) return;
  }
}

// Whether the file can be read where it is.
bool open_in_place(const std::string& path, const ReadOptions& options, TextFile& file) {
  std::error_code unreadable;
  if (path == "-" || !std::filesystem::is_regular_file(path, unreadable)) return false;
  // Only rank 0 would find the same file under the name of a descriptor.
  if (path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/")) return false;
  file.bytes = std::make_shared<ByteFile>(path);
  std::string start;
  file.bytes->read(0, std::min<Count>(file.bytes->size(), 4096), start);
  if (start.starts_with(gzip_signature)) return false;
  file.begin = Count(settle_encoding(start, options, file));
  return file.encoding == file.cell_encoding;
}

}  // namespace

TextFile open_text(const Communicator& ranks, const std::string& path, const ReadOptions& options) {
  TextFile file{.name = path == "-" ? "standard input" : path};
  ranks.on_root([&] {
    if (!open_in_place(path, options, file)) copy_stream(path, options, file);
    file.end = file.bytes->size();
  });
  std::vector<Count> numbers{file.begin, file.end, Count(file.streamed)};
  ranks.broadcast(numbers);
  file.begin = numbers[0];
  file.end = numbers[1];
  file.streamed = numbers[2] != 0;
  for (std::string* text : {&file.encoding, &file.cell_encoding, &file.byte_order_mark}) ranks.broadcast(*text);
  ranks.agree([&] {
    if (file.streamed || ranks.is_root()) return;
    file.bytes = std::make_shared<ByteFile>(path);
    if (file.bytes->size() != file.end) throw input_error(path + " is not the same on all nodes, or is being written");
  });
  return file;
}

std::vector<TextFile> open_texts(const Communicator& ranks, const std::vector<std::string>& paths,
                                 const ReadOptions& options) {
  std::vector<TextFile> files;
  files.reserve(paths.size());
  for (const std::string& path : paths) files.push_back(open_text(ranks, path, options));
  return files;
}

std::string read_head(const Communicator& ranks, const TextFile& file, Count begin, Count length) {
  std::string head;
  ranks.on_root([&] { file.bytes->read(begin, std::min(file.end, begin + length), head); });
  ranks.broadcast(head);
  return head;
}

WholeText read_whole_text(const Communicator& ranks, const std::string& path, const ReadOptions& options,
                          Count most_bytes, std::string_view contents) {
  ReadOptions reading;
  ranks.agree([&] {
    if (!options.encoding.empty() && extends_ascii(canonical_encoding(options.encoding)))
      reading.encoding = options.encoding;
  });
  const TextFile file = open_text(ranks, path, reading);
  if (file.end > most_bytes) {
    throw input_error(fmt::format("{} is over {} MB, too long for {}", file.name, most_bytes >> 20, contents));
  }
  const std::string bytes = read_head(ranks, file, file.begin, most_bytes);
  for (const std::string& encoding : {utf8, file.cell_encoding}) {
    std::optional<std::string> text = Transcoder(encoding, utf8).convert(bytes);
    if (!text) continue;
    boost::algorithm::replace_all(*text, "\r\n", "\n");
    std::ranges::replace(*text, '\r', '\n');
    return {file.name, std::move(*text)};
  }
  throw input_error(fmt::format("{} is not valid {}; save it as UTF-8, or give --encoding, such as windows-1252",
                                file.name, file.cell_encoding));
}

std::string format_extension(const std::string& path) {
  std::filesystem::path name = folded(path);
  if (name.extension() == ".gz") name.replace_extension();
  return name.extension();
}

Error long_line_error(const std::string& place, const TextLimits& limits) {
  return input_error(fmt::format("{}: a line is longer than {} bytes; if that is right, raise --max-line-length", place,
                                 limits.line_bytes));
}

}  // namespace ruleveil::text
