#pragma once

#include "io/origin.hpp"

// Taking the new rows out of the data's text, and putting releases together again. Every call is collective.
namespace ruleveil {

// Whether the data's rows have ids that a release in its layout keeps.
bool releases_ids(const Origin& data);

struct ReleaseText {
  Database database;
  std::optional<IdList> ids;             // of each local row
  std::optional<text::TextOrigin> text;  // if it is in the data's own layout
};

// Reads a release that `hide` wrote, with what it takes to match and repeat its rows.
ReleaseText read_release_text(Runtime& runtime, const std::string& path, const Origin& data);

// The rows that have a target, which numbers them in order, as if they were all that had been read. They keep the
// data's dictionary and are spread over the ranks anew. Their index counts on after `earlier_lines`.
LoadedDatabase cut_rows(Runtime& runtime, const LoadedDatabase& data, std::span<const Count> targets,
                        Count earlier_lines);

// How the text of a release differs from that of the data's next one, so that one file cannot hold both; or empty.
std::string_view difference_in_shape(const text::Shape& release, const text::Shape& data);

// Writes the top that a release of the data has, and then the rows of each part, byte for byte.
void write_joined(Runtime& runtime, StagedFile& file, const Origin& data, std::span<const text::TextOrigin> parts);

}  // namespace ruleveil
