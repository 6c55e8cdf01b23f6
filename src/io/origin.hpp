#pragma once

#include "io/database_file.hpp"
#include "io/join/part_rows.hpp"
#include "io/text/carried_columns.hpp"

namespace ruleveil {

// One file of data that is split by columns.
struct Part {
  std::string path;
  std::shared_ptr<const Origin> origin;  // always of text
  join::PartRows rows;
};

struct Origin {
  ReadOptions options;
  std::string extension;
  text::ItemNames names;
  std::optional<text::TextOrigin> text;                  // none for HDF5 or with --join
  std::vector<std::shared_ptr<text::ByteFile>> watched;  // on rank 0, the inputs that must not change
  mutable std::optional<text::CarriedColumns> carried;   // see carried_columns
  std::vector<Part> parts;                               // these two with --join
  Columns joined_columns;                                // of tables, even if their rows are taken for baskets

  // That of the first part, whose kind of layout they all have, or else this one.
  const Origin& first_file() const { return parts.empty() ? *this : *parts.front().origin; }
  std::vector<std::string> paths_of_parts() const;
  std::vector<text::Column> columns_of_parts() const;
  // The part that has each of these items, or the number of parts if none does.
  std::vector<std::uint32_t> parts_of(const Dictionary& items) const;
};

// Of an origin in text. They are studied at the first call, since only a release needs them. Collective.
const text::CarriedColumns& carried_columns(const Communicator& ranks, const Origin& origin);

// What a path's extension asks for. The last three hold one basket a line.
enum class FileFormat { own_layout, hdf5, dat, csv, tsv };

// Nothing for an extension that names no format. Without an origin, it is never `own_layout`.
std::optional<FileFormat> format_of(const std::string& path, const Origin* origin);

// How to read the plain baskets that we write in that format.
ReadOptions plain_options(FileFormat format, const TextLimits& limits = {});

// Of baskets in that format.
char separator_of(FileFormat format);

}  // namespace ruleveil
