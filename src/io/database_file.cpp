#include "io/database_file.hpp"

#include <fmt/core.h>

#include <deque>

#include "io/hdf5.hpp"
#include "io/text/basket_writer.hpp"
#include "io/text/dat_parser.hpp"
#include "parallel/threads.hpp"

namespace ruleveil {

struct Origin {
  ReadOptions options;
};

namespace {

Database read_files(Runtime& runtime, const std::vector<std::string>& paths, const ReadOptions& options) {
  if (text::format_extension(paths.front()) == ".h5") return read_hdf5(runtime.ranks, paths.front());
  std::vector<text::Body> bodies;
  for (const std::string& path : paths) {
    if (path != "-" && text::format_extension(path) != ".dat") throw input_error(path + " is not a .dat or .h5 file");
    const text::TextFile file = text::open_text(runtime.ranks, path, options);
    bodies.push_back({file, file.begin});
  }
  const text::TextShare share(runtime.ranks, bodies, text::dat_dialect());
  std::deque<text::DatParser> owned;
  std::vector<text::BlockParser*> parsers(thread_count());
  for (auto& parser : parsers) parser = &owned.emplace_back(share, bodies.front().file.cell_encoding);
  Database database = text::collect_rows(runtime, share, parsers).database;
  if (database.rows.total_rows == 0) throw input_error(bodies.front().file.name + " holds no transactions");
  return database;
}

char separator_for(const std::string& path) { return text::format_extension(path) == ".dat" ? ' ' : ','; }

}  // namespace

LoadedDatabase read_database(Runtime& runtime, const std::vector<std::string>& paths, const ReadOptions& options) {
  LoadedDatabase loaded{read_files(runtime, paths, options), std::make_shared<Origin>(Origin{options})};
  runtime.progress.note(fmt::format("Read {} transactions and {} items", loaded.database.rows.total_rows,
                                    loaded.database.dictionary.size()));
  return loaded;
}

Database read_release(Runtime& runtime, const std::string& path, const Origin& origin) {
  return read_files(runtime, {path}, origin.options);
}

void check_release_format(Runtime& runtime, const std::string& path, const LoadedDatabase& data) {
  if (text::format_extension(path) != ".h5")
    text::check_baskets(runtime.ranks, path, data.database, separator_for(path));
}

void write_database(Runtime& runtime, StagedFile& file, const Database& database) {
  if (text::format_extension(file.path()) == ".h5") return write_hdf5(runtime.ranks, file, database);
  text::write_baskets(runtime, file, database, separator_for(file.path()));
}

void write_release(Runtime& runtime, StagedFile& file, const Database& release, std::span<const Edit>, const Origin&) {
  write_database(runtime, file, release);
}

}  // namespace ruleveil
