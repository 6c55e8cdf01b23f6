#pragma once

#include <memory>

#include "io/id_list.hpp"
#include "io/read_options.hpp"
#include "io/staged_file.hpp"
#include "parallel/runtime.hpp"
#include "ruleveil/database.hpp"
#include "ruleveil/edit.hpp"

// Databases in any format. Every call is collective.
namespace ruleveil {

// Where a database came from and how it was read: what it takes to give a release back in the same shape.
struct Origin;

struct LoadedDatabase {
  Database database;
  std::shared_ptr<const Origin> origin;
  IdList ids;                       // with --id, the id of each local row; orders and joined rows come sorted by it
  std::vector<std::string> labels;  // if the data has any, each item's description, which may be empty
};

// The paths, and any other file that the options make read_database read. Not collective.
std::vector<std::string> files_read(std::vector<std::string> paths, const ReadOptions& options);

// Reads the files as one database, each rank its own part, and notes how they were read.
LoadedDatabase read_database(Runtime& runtime, const std::vector<std::string>& paths, const ReadOptions& given);

// With --join, each item's part, unless the parts are tables. A row must keep an item of each part that it has one of,
// since it would otherwise be missing there. Not collective.
std::vector<std::uint32_t> parts_to_keep(const LoadedDatabase& data);

// Reads a release of the origin's data, as the origin was read unless its extension or the options say otherwise. With
// --join the path may be a pattern, here and wherever it is that of a release: see part_paths.hpp.
Database read_release(Runtime& runtime, const std::string& path, const Origin& origin);

// Refuses, before the search, a path whose format cannot carry a release of this data faithfully.
void check_release_format(Runtime& runtime, const std::string& path, const LoadedDatabase& data);

// Refuses, before the search, data whose release would show an edit of one of `items` in another column. Notes which
// columns are released as they are.
void check_dependent_columns(Runtime& runtime, const LoadedDatabase& data, ItemSpan items,
                             const std::vector<std::string>& release_paths);

// Writes the database in the format that the file's extension names.
void write_database(Runtime& runtime, StagedFile& file, const Database& database);

// Writes a release: the origin's rows after `edits`, which are already applied to `release`. Where the file's format
// is the origin's, the text is the origin's too, changed only by the edits.
void write_release(Runtime& runtime, StagedFile& file, const Database& release, std::span<const Edit> edits,
                   const Origin& origin);

}  // namespace ruleveil
